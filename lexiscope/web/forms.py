"""The pages whose work may take long: a list, a design and an extension.

A form's answer is a stream of JSON lines, which static/page.js reads. Each has the `share` of the work that is done,
and the last has either the answer's `html` or a `problem`. To cancel, the browser drops the connection.
"""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Callable
from functools import partial
from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, StreamingResponse
from starlette.datastructures import FormData

from lexiscope.errors import LexiscopeError, check_known
from lexiscope.queries.design.spec import MOST_PER_CELL
from lexiscope.web import design_form
from lexiscope.web.guard import MOST_MEGABYTES
from lexiscope.web.site import AppWorkers, Workers, page, render
from lexiscope.web.uploads import Uploads
from lexiscope.web.work import designs, lists
from lexiscope.web.work.measures import list_measures
from lexiscope.web.worker import Work, Worker

SECONDS_BETWEEN_LINES = 0.5
ADVISED_OPTION = re.compile(r"^    (--\w+ .+)$", re.MULTILINE)  # as a message about an ambiguous file ends
QUOTED_PIECE = re.compile(r"'([^']+)'")
FormReader = Callable[[FormData, Uploads], Work[object]]

router = APIRouter(include_in_schema=False)


@router.get("/list")
async def list_page(workers: AppWorkers) -> HTMLResponse:
    """Show the form for a list."""
    return await _form_page(workers, "list.html", queries=lists.LIST_QUERIES)


@router.post("/list")
async def answer_list(request: Request, workers: AppWorkers) -> StreamingResponse:
    """Make a table of a list."""
    return await _answer(request, workers.long, _read_list_form, "list_answer.html")


@router.get("/design")
async def design_page(workers: AppWorkers) -> HTMLResponse:
    """Show the form for a design."""
    sizes = {"n_factors": design_form.FACTORS, "n_levels": design_form.LEVELS, "most_per_cell": MOST_PER_CELL}
    return await _form_page(workers, "design.html", **sizes)


@router.post("/design")
async def answer_design(request: Request, workers: AppWorkers) -> StreamingResponse:
    """Fill a design."""
    return await _answer(request, workers.long, _read_design_form, "filled_design.html")


@router.get("/extend")
async def extend_page(workers: AppWorkers) -> HTMLResponse:
    """Show the form for a user's own ratings."""
    return await _form_page(workers, "extend.html")


@router.post("/extend")
async def answer_extend(request: Request, workers: AppWorkers) -> StreamingResponse:
    """Extend a user's ratings."""
    return await _answer(request, workers.long, _read_extend_form, "list_answer.html")


async def _form_page(workers: Workers, template: str, **values: object) -> HTMLResponse:
    workers.long.start()  # it loads while the form is filled in
    reply = await workers.quick.ask(list_measures)
    return page(template, run=reply.run, measures=reply.value, **values)


def _read_list_form(form: FormData, uploads: Uploads) -> Work[object]:
    query = str(form.get("query"))
    check_known("query", query, lists.LIST_QUERIES)
    words = _save_words(uploads, has_single_words=lists.LIST_QUERIES[query].takes_single_words)
    if words is None:
        raise LexiscopeError("Paste your `words`, or choose a file of them.")
    scales = list(map(str, form.getlist("scale")))
    return partial(lists.tabulate, query, words, scales, str(form.get("options", "")))


def _read_design_form(form: FormData, _uploads: Uploads) -> Work[object]:
    return partial(designs.fill_design, design_form.spec_of(form))


def _read_extend_form(form: FormData, uploads: Uploads) -> Work[object]:
    ratings = uploads.save("ratings")
    words = _save_words(uploads, has_single_words=True)
    count = str(form.get("count", "")).strip()
    if form.get("goal") == "suggest":
        if words is None:
            raise LexiscopeError("Paste the `words` to choose among, or choose a file of them.")
        if not count.isdecimal():
            raise LexiscopeError("Give the `count` of words that you can have rated, such as 60.")
        suggest = int(count)
    elif ratings is None:
        raise LexiscopeError("Choose the file of your `ratings`.")
    else:
        suggest = None
    return partial(lists.extend, ratings, words, suggest, str(form.get("options", "")))


def _save_words(uploads: Uploads, *, has_single_words: bool) -> Path | None:
    pasted = uploads.save("words", has_single_words=has_single_words)
    uploaded = uploads.save("file")
    if pasted and uploaded:
        raise LexiscopeError("There are both pasted `words` and a file. Clear one of them.")
    return pasted or uploaded


async def _answer(request: Request, worker: Worker, read_form: FormReader, template: str) -> StreamingResponse:
    form = await request.form(max_part_size=MOST_MEGABYTES * 2**20)
    events = _events(form, worker, read_form, template)
    return StreamingResponse((f"{json.dumps(event)}\n" async for event in events), media_type="application/x-ndjson")


async def _events(
    form: FormData, worker: Worker, read_form: FormReader, template: str
) -> AsyncIterator[dict[str, object]]:
    """Yield the progress and then the outcome. If the browser stops listening, the work is stopped."""
    uploads = Uploads(form)
    shares = [0.0]
    task = None
    try:
        task = asyncio.create_task(worker.ask(read_form(form, uploads), shares.append))
        while not task.done():
            yield {"share": shares[-1]}
            await asyncio.wait([task], timeout=SECONDS_BETWEEN_LINES)
        reply = task.result()
        notes = list(map(uploads.with_users_names, reply.notes))
        yield {"html": render(template, answer=reply.value, notes=notes)}
    except LexiscopeError as error:
        yield _problem(str(error), form, uploads)
    finally:
        if task:
            task.cancel()
        uploads.delete()


def _problem(message: str, form: FormData, uploads: Uploads) -> dict[str, object]:
    """Give a message, the field that it belongs beside, and any options that it advises."""
    return {
        "problem": uploads.with_users_names(message),
        "field": uploads.field_named_in(message) or _field_quoted_in(message, form),
        "options": " ".join(ADVISED_OPTION.findall(message)),
    }


def _field_quoted_in(message: str, form: FormData) -> str | None:
    """Find the field whose text a message quotes, whole or in part, or else the one whose name it has in backticks."""
    texts = {field: value.strip() for field, value in form.items() if isinstance(value, str) and value.strip()}
    quoted = [field for field, text in texts.items() if repr(text) in message]
    named = [field for field in (*form, "match") if f"`{field}`" in message]
    piece = QUOTED_PIECE.search(message.partition("\n")[0])
    quoted_in_part = [field for field, text in texts.items() if piece and piece[1] in text.lower()]
    return next(iter([*reversed(quoted), *quoted_in_part, *named]), None)
