"""What the tests in Chromium share."""

from contextlib import contextmanager

DESKTOP_WIDTH = 1280
PHONE_WIDTH = 360
HEIGHT = 740
# The second frame starts only when the first has been drawn.
NEXT_DRAWING = "new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn)))"


def settle(tab):
    """Wait until the page has its styles and is drawn. Only then has it a layout, and its first field the focus."""
    tab.wait_for_load_state()
    tab.evaluate(NEXT_DRAWING)


def open_on_desktop(tab, address):
    tab.emulate_media(color_scheme="light")
    tab.set_viewport_size({"width": DESKTOP_WIDTH, "height": HEIGHT})
    tab.goto(address)
    settle(tab)


def resize(tab, width):
    tab.set_viewport_size({"width": width, "height": HEIGHT})
    settle(tab)


def assert_fits_a_phone(tab):
    resize(tab, PHONE_WIDTH)
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE_WIDTH


@contextmanager
def failing_on_problems(tab, may_request):
    """Fail at the end of the block if the page had an error or a dialog, or made a request that it may not.

    Chromium's other messages are ignored, since some depend on the machine's speed.
    """
    problems = []

    def on_message(message):
        if message.type == "error":
            problems.append(message.text)

    def on_dialog(dialog):
        problems.append(dialog.message)
        dialog.dismiss()

    def on_request(request):
        if not may_request(request.url):
            problems.append(request.url)

    listeners = {
        "console": on_message,
        "pageerror": lambda error: problems.append(error),
        "dialog": on_dialog,
        "request": on_request,
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not problems
