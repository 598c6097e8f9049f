"""The pages that answer at once. Each question is in its page's address, so that reload and Back work."""

from functools import partial

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from lexiscope.queries.ranking import DEFAULT_TOP
from lexiscope.web.site import AppWorkers, page
from lexiscope.web.work import look_ups

MORE_ROWS = 40  # of properties and of associates, for a user who asks for more

router = APIRouter(include_in_schema=False)


@router.get("/")
async def look_up(
    workers: AppWorkers, word: str = "", sense: str = "", sentence: str = "", more: str = ""
) -> HTMLResponse:
    """Show a word's ratings, properties and associates."""
    top = MORE_ROWS if more else DEFAULT_TOP
    work = partial(look_ups.look_up, word.strip(), sense or None, sentence.strip() or None, top)
    reply = await workers.quick.ask(work if word.strip() else look_ups.nothing)
    question = {"word": word, "sense": sense, "sentence": sentence.strip(), "more": more}
    return page("look_up.html", run=reply.run, profile=reply.value, top=top, **question)


@router.get("/check")
async def check(workers: AppWorkers, word: str = "", property: str = "") -> HTMLResponse:
    """Show whether a statement is true."""
    work = partial(look_ups.check, word, property)
    reply = await workers.quick.ask(work if word and property else look_ups.nothing)
    return page("check.html", run=reply.run, verdict=reply.value, word=word, property=property)


@router.get("/compare")
async def compare(workers: AppWorkers, first: str = "", second: str = "") -> HTMLResponse:
    """Show how two words differ."""
    reply = await workers.quick.ask(partial(look_ups.compare, first, second) if first and second else look_ups.nothing)
    return page("compare.html", run=reply.run, comparison=reply.value, first=first, second=second)


@router.get("/report")
async def report(workers: AppWorkers) -> HTMLResponse:
    """Show the run's report, or how to make it."""
    reply = await workers.quick.ask(look_ups.read_report)
    return HTMLResponse(reply.value) if reply.value else page("no_report.html", 404, run=reply.run)
