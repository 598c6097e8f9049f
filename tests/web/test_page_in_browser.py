"""The page in Chromium, against the real server."""

import json
import zipfile

import pandas as pd
import pytest
from browsing import assert_fits_a_phone, failing_on_problems, open_on_desktop
from project import ROOT
from waiting import wait_until

expect = pytest.importorskip("playwright.sync_api").expect

HOSTILE = '"><img src=x onerror=alert(1)>{{7*7}}'
RATINGS = ROOT / "resources" / "starter" / "ratings.csv"


@pytest.fixture
def visit(shared_tab, server):
    """A function that opens a page. An error, a dialog or a request to anywhere else fails the test."""

    def open_page(path):
        open_on_desktop(shared_tab, server.address + path)
        return shared_tab

    with failing_on_problems(shared_tab, may_request=lambda url: url.startswith((server.address, "data:", "blob:"))):
        yield open_page


def download(tab, name):
    with tab.expect_download() as started:
        tab.get_by_role("link", name=name, exact=True).click()
    return started.value.path()


def type_in_first_field(tab, text):
    """Type without a click."""
    expect(tab.locator("[autofocus]")).to_be_focused()
    tab.keyboard.type(text)


def send(tab):
    """Send a long form, and wait for its answer or its problem."""
    tab.click("[type=submit]")
    tab.wait_for_selector("#answer .card, #problem")


def problem_beside(tab, field):
    return tab.locator(".field", has=tab.locator(f"[name={field}][aria-invalid]")).locator("#problem")


def sheets_of(workbook):
    return {title: sheet.to_json() for title, sheet in pd.read_excel(workbook, sheet_name=None).items()}


def wait_until_no_upload_is_kept(folder):
    """The server deletes a form's files just after it has sent the answer."""
    wait_until(lambda: not list(folder.glob("lexiscope-*")))


def test_a_word_is_looked_up_by_keyboard_and_has_an_address(visit, commands_file):
    tab = visit("/")
    type_in_first_field(tab, "bat\n")
    expect(tab.locator(".gloss")).to_contain_text("nocturnal")
    tab.get_by_text("Choose another").press("Enter")
    tab.locator(".senses a", has_text="a club used for hitting").press("Enter")
    expect(tab.locator(".gloss")).to_contain_text("a club used for hitting")
    tab.reload()
    for title, query in {"ratings": "ratings", "properties": "properties", "associates": "evoke"}.items():
        expected = commands_file(f"{query}.csv", query, "bat.n.05")
        assert download(tab, f"Download the {title} as CSV").read_bytes() == expected.read_bytes()
    tab.go_back()
    expect(tab.locator(".gloss")).to_contain_text("nocturnal")
    tab.fill("#sentence", "They bat their eyelashes.")
    tab.keyboard.press("Enter")
    expect(tab.locator(".gloss")).to_contain_text("verb")


def test_peoples_values_are_set_apart_from_predictions(visit, commands_file):
    rows = pd.read_csv(commands_file("zebra.csv", "properties", "zebra", "--top", "40"))
    tab = visit("/?word=zebra")
    tab.get_by_role("link", name="Show more properties").click()
    for source in ("human", "predicted"):
        expected = rows[rows["source"] == source]["property_text"].tolist()
        assert expected
        expect(tab.locator(f"#properties li.{source} > span")).to_have_text(expected)
    assert_fits_a_phone(tab)

    body = tab.locator("body")
    light_colours = {
        name: body.evaluate("(body, name) => getComputedStyle(body).getPropertyValue(name)", name)
        for name in ("color", "background-color")
    }
    tab.emulate_media(color_scheme="dark")
    for name, colour in light_colours.items():
        expect(body).not_to_have_css(name, colour)


def test_a_statement_is_checked_and_two_words_are_compared(visit, commands_file):
    [verdict] = json.loads(commands_file("verdict.json", "verify", "penguin", "can fly").read_text())
    tab = visit("/check")
    type_in_first_field(tab, "penguin")
    tab.keyboard.press("Tab")
    tab.keyboard.type("can fly\n")
    expect(tab.locator("#answer h2")).to_contain_text(verdict["answer"].capitalize())
    expect(tab.locator("#answer")).to_contain_text(verdict["explanation"])
    assert_fits_a_phone(tab)

    rows = pd.read_csv(commands_file("contrast.csv", "contrast", "apple", "banana", "--top", "8"))
    tab = visit("/compare?first=apple&second=banana")
    for place, side in enumerate(["apple", "both", "banana"]):
        shown = tab.locator(".sides section").nth(place).locator("li > b").all_inner_texts()
        assert shown == rows[rows["side"] == side]["property"].tolist() != []
    assert_fits_a_phone(tab)


def test_bad_input_stays_in_its_field_as_text_beside_the_message(visit):
    tab = visit("/")
    tab.fill("#word", HOSTILE)
    tab.keyboard.press("Enter")
    expect(tab.locator("#problem")).to_contain_text("onerror")
    assert tab.input_value("#word") == HOSTILE
    assert not tab.locator("main img").count()

    tab = visit("/design")
    tab.fill("[name=factor-1-condition-0]", HOSTILE)
    send(tab)
    expect(problem_beside(tab, "factor-1-condition-0")).to_contain_text("Cannot read the condition")
    assert tab.input_value("[name=factor-1-condition-0]") == HOSTILE


def test_a_pasted_list_downloads_as_the_commands_file(visit, commands_file, tmp_path):
    text = f"word\tcode\tmy note\nzebra\t7\t=1+1\nxqzzy\t\t{HOSTILE[1:]}\nflamingo\t12\tcafé\n"
    (tmp_path / "words.txt").write_text(text, encoding="utf-8")
    tab = visit("/list")
    tab.fill("#words", text)
    tab.get_by_label("size").uncheck()
    send(tab)
    expect(tab.locator("#answer tbody td:first-child")).to_have_text(["zebra", "xqzzy", "flamingo"])
    expect(tab.locator("#answer tbody")).to_contain_text(HOSTILE[1:])
    query = ["ratings", "--wide", "--scale", "concreteness", "--scale", "valence", "--file", tmp_path / "words.txt"]
    assert download(tab, "Download as CSV").read_bytes() == commands_file("list.csv", *query).read_bytes()
    assert sheets_of(download(tab, "Download for Excel")) == sheets_of(commands_file("list.xlsx", *query))
    assert_fits_a_phone(tab)


def test_an_ambiguous_upload_is_settled_with_one_click_and_is_not_kept(
    visit, commands_file, tmp_path, servers_temporary_folder
):
    words = tmp_path / "my words.csv"
    words.write_text("Palabra\nzebra\njar\n")
    tab = visit("/list")
    tab.set_input_files("#file", words)
    tab.get_by_label("Properties").check()
    send(tab)
    expect(problem_beside(tab, "file")).to_contain_text("my words.csv, line 1")
    tab.get_by_role("button", name="Yes, read it so").click()
    expected = commands_file("list.csv", "properties", "--file", words, "--columns", "word=Palabra")
    assert download(tab, "Download as CSV").read_bytes() == expected.read_bytes()
    wait_until_no_upload_is_kept(servers_temporary_folder)

    words.write_bytes(b"zebra\n" * 2_000_000)
    tab.get_by_role("button", name="Remove").click()
    tab.set_input_files("#file", words)
    send(tab)
    expect(problem_beside(tab, "file")).to_contain_text("limit of 10 MB")


def test_the_design_form_as_it_starts_gives_the_commands_files(visit, commands_file, tmp_path):
    tab = visit("/design")
    tab.press("#per_cell", "Enter")
    tab.wait_for_selector("#answer .card, #problem")
    assert tab.locator("#problem").all_inner_texts() == []
    expect(tab.locator("#answer h2").first).to_have_text("Your design has 20 words in each of 4 cells")
    expect(tab.get_by_role("region", name="Balance")).to_contain_text("largest d")
    assert tab.locator("#answer img").evaluate("image => image.decode().then(() => image.naturalWidth)")
    archive = zipfile.ZipFile(download(tab, "Download everything"))
    spec = archive.extract("design.yaml", tmp_path)
    commands_file("stimuli.csv", "design", spec)
    written = {path.name: path.read_bytes() for path in tmp_path.glob("stimuli*")}
    assert len(written) == 5 and written == {name: archive.read(name) for name in written}
    assert tab.inner_text(".prose") in written["stimuli-methods.txt"].decode()
    assert sheets_of(download(tab, "Download for Excel")) == sheets_of(commands_file("book.xlsx", "design", spec))
    assert_fits_a_phone(tab)


def test_a_changed_design_form_is_obeyed_or_says_what_would_fill_it(visit):
    tab = visit("/design")
    tab.select_option("#factor-0", "length")
    tab.select_option("#factor-1", "")
    tab.check("[name=match][value=frequency]")
    tab.fill("[name=tolerance-frequency]", "0.1")
    tab.fill("#per_cell", "5")
    send(tab)
    rows = pd.read_csv(download(tab, "Download the words as CSV"))
    assert rows.groupby("condition").size().to_dict() == {"long": 5, "short": 5}
    assert rows.query("condition == 'short'")["length"].max() <= 5
    assert rows.groupby("set")["frequency"].std().max() <= 0.1

    tab.fill("[name=factor-0-condition-1]", "> 30")
    send(tab)
    expect(tab.locator("#problem")).to_contain_text("The cell long has 0 of the 5 words")
    assert not tab.locator("#answer .card").count()


def test_ratings_are_uploaded_and_extended(visit, commands_file, tmp_path):
    (tmp_path / "words.txt").write_text("flamingo\ntrust\njar\nzebra\n")
    tab = visit("/extend")
    tab.fill("#words", (tmp_path / "words.txt").read_text())
    send(tab)
    expect(problem_beside(tab, "ratings")).to_contain_text("Choose the file")
    tab.get_by_label("Words to have rated").check()
    tab.fill("#count", "2")
    send(tab)
    expected = commands_file("suggested.csv", "extend", "--suggest", "2", "--file", tmp_path / "words.txt")
    assert download(tab, "Download as CSV").read_bytes() == expected.read_bytes()

    tab.get_by_label("Predictions").check()
    tab.set_input_files("#ratings", RATINGS)
    send(tab)
    expect(tab.locator("#answer")).to_contain_text("valence: cross-validated r")
    query = ["extend", RATINGS, "--file", tmp_path / "words.txt"]
    assert download(tab, "Download as CSV").read_bytes() == commands_file("extended.csv", *query).read_bytes()
    assert sheets_of(download(tab, "Download for Excel")) == sheets_of(commands_file("extended.xlsx", *query))
    assert_fits_a_phone(tab)


def test_long_work_shows_progress_holds_no_look_up_back_and_can_be_cancelled(
    visit, server, tmp_path, servers_temporary_folder
):
    (tmp_path / "long.txt").write_text("zebra\njar\n" * 20_000)
    tab = visit("/list")
    tab.set_input_files("#file", tmp_path / "long.txt")
    tab.get_by_label("Properties").check()
    tab.click("[type=submit]")
    tab.wait_for_selector("progress[value]")
    long_worker = max(server.process.children(), key=lambda child: child.create_time())  # it is started last
    long_worker.suspend()  # so that the work lasts until it is cancelled, on any machine
    try:
        assert server.get("/api/senses?word=bat").ok
        expect(tab.get_by_role("button", name="Cancel")).to_be_focused()
    finally:
        tab.keyboard.press("Enter")
    wait_until(lambda: not long_worker.is_running())
    expect(tab.locator("[type=submit]")).to_be_focused()
    assert not tab.locator("#answer .card, #problem").count()
    wait_until_no_upload_is_kept(servers_temporary_folder)

    tab.get_by_role("button", name="Remove").click()
    tab.fill("#words", "zebra")
    send(tab)
    expect(tab.locator("#answer h2")).to_have_text("Your table has 10 rows")


def test_the_report_opens_and_works(visit):
    tab = visit("/")
    tab.get_by_role("link", name="Report", exact=True).click()
    tab.fill("#query", "zebra")
    expect(tab.locator("#matches tbody").first).to_be_attached()
