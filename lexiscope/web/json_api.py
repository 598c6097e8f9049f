"""The JSON API. Each method of `Results` that gives rows has a route, described from its signature and docstring."""

import inspect
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel, ConfigDict, Field, JsonValue, create_model

from lexiscope.api.results import Results
from lexiscope.web.site import AppWorkers
from lexiscope.web.work.designs import design_stimuli
from lexiscope.web.work.downloads import csv_bytes
from lexiscope.web.work.look_ups import ask_by_name
from lexiscope.web.work.tables import AnswerTable

Format = Literal["json", "csv"]
Rows = list[dict[str, JsonValue]]
# A request may name no file. Its words all come as `word`.
NOT_OFFERED = ("self", "file", "columns", "encoding", "word", "more_words")
ARGUMENT_ENTRY = re.compile(r"^    (\w+): (.+(?:\n        .+)*)", re.MULTILINE)  # in a docstring of Google's style
WORD_DESCRIPTION = "The words that follow the query's name in the command. Repeat it for each one."


class _CommonParameters(BaseModel):
    """What every query takes. A parameter that it does not have is an error, as it is for the command."""

    model_config = ConfigDict(extra="forbid")
    word: list[str] = Field([], description=WORD_DESCRIPTION)
    format: Format = Field("json", description="With csv, the answer is the file that `--output` writes.")


def api_router() -> APIRouter:
    """Make the routes."""
    router = APIRouter(prefix="/api")
    for name, method in inspect.getmembers(Results, inspect.isfunction):
        if not name.startswith("_") and inspect.signature(method).return_annotation == "DataFrame":
            summary, _, rest = (inspect.getdoc(method) or "").partition("\n")
            returns = rest.partition("Returns:")[2].partition("Example:")[0]
            router.add_api_route(
                f"/{name}",
                _endpoint(name, _parameters_of(method)),
                operation_id=name,
                summary=summary,
                response_model=Rows,
                response_description=" ".join(returns.split()),
            )
    router.add_api_route("/design", design, methods=["POST"], operation_id="design", response_model=Rows)
    return router


async def design(spec: dict[str, JsonValue], workers: AppWorkers, format: Format = "json") -> Response:
    """Choose matched stimuli. The body has the keys of a design's YAML file, with `words` and `exclude` as lists."""
    reply = await workers.long.ask(partial(design_stimuli, spec))
    return _response(reply.value, "stimuli", format)


def _parameters_of(method: Callable[..., object]) -> type[_CommonParameters]:
    descriptions = dict(ARGUMENT_ENTRY.findall(inspect.getdoc(method) or ""))
    fields: dict[str, object] = {}
    for name, parameter in inspect.signature(method).parameters.items():
        if name not in NOT_OFFERED:
            description = " ".join(descriptions[name].split())
            if parameter.annotation == str | Sequence[str]:
                fields[name] = (list[str], Field([], description=description))
            else:
                fields[name] = (parameter.annotation, Field(parameter.default, description=description))
    return create_model(method.__name__, __base__=_CommonParameters, **fields)  # type: ignore[call-overload]


def _endpoint(query: str, parameters_type: type[_CommonParameters]) -> Callable[..., object]:
    async def answer(parameters: _CommonParameters, workers: AppWorkers) -> Response:
        options = parameters.model_dump(exclude={"word", "format"}, exclude_defaults=True)
        reply = await workers.quick.ask(partial(ask_by_name, query, parameters.word, options))
        return _response(reply.value, query, parameters.format)

    answer.__annotations__["parameters"] = Annotated[parameters_type, Query()]  # which FastAPI reads
    return answer


def _response(table: AnswerTable, stem: str, format: Format) -> Response:
    if format == "json":
        return JSONResponse(table.records)
    headers = {"Content-Disposition": f'attachment; filename="{stem}.csv"'}
    return Response(csv_bytes(table), media_type="text/csv", headers=headers)
