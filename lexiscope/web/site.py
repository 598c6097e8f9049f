"""What all the routes share: the workers and the templates."""

from base64 import b64encode
from mimetypes import guess_type
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader

from lexiscope.queries.ratings.scales import usual_name
from lexiscope.version import __version__
from lexiscope.web.guard import MOST_MEGABYTES
from lexiscope.web.work.measures import TERMS
from lexiscope.web.worker import Worker


class Workers:
    """The two processes on a run. One answers look-ups, and the other does the work that may take long."""

    def __init__(self, results_folder: Path) -> None:
        self.quick = Worker(results_folder)
        self.long = Worker(results_folder)


def _workers_of(request: Request) -> Workers:
    return request.app.state.workers


AppWorkers = Annotated[Workers, Depends(_workers_of)]


def render(template: str, **values: object) -> str:
    """Fill a template. Every value is escaped."""
    return _TEMPLATES.get_template(template).render(values)


def page(template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    """Answer with a whole page."""
    return HTMLResponse(render(template, **values), status)


def _data_url(content: bytes, file_name: str) -> str:
    """Put a file into the page itself, so that the server need keep nothing."""
    media_type = guess_type(file_name)[0] or "application/octet-stream"
    return f"data:{media_type};base64,{b64encode(content).decode()}"


def _cell_text(value: object) -> str:
    match value:
        case None:
            return ""
        case float():
            return f"{value:.2f}"
        case list():
            return ", ".join(map(_cell_text, value))
        case _:
            return str(value)


def _meaning_of(measure: str) -> str:
    term = TERMS.get(usual_name(measure))
    return term.meaning if term else ""


_TEMPLATES = Environment(loader=PackageLoader("lexiscope.web"), autoescape=True, trim_blocks=True, lstrip_blocks=True)
_TEMPLATES.filters.update(data_url=_data_url, cell=_cell_text, meaning=_meaning_of)
_TEMPLATES.globals.update(version=__version__, most_megabytes=MOST_MEGABYTES)
