"""Put the routes together, and listen for this computer's requests."""

import socket
import webbrowser
from pathlib import Path
from threading import Thread

import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles

from lexiscope.errors import LexiscopeError
from lexiscope.version import __version__
from lexiscope.web import forms, pages
from lexiscope.web.guard import LOOPBACK, RESPONSE_HEADERS, guards
from lexiscope.web.json_api import api_router
from lexiscope.web.site import Workers, page
from lexiscope.web.worker import UnavailableError

SECONDS_TO_FINISH = 1  # that a request gets after Ctrl-C


class _Server(uvicorn.Server):
    """A server that stops its workers first, so that Ctrl-C need not wait for long work."""

    def __init__(self, config: uvicorn.Config, workers: Workers) -> None:
        super().__init__(config)
        self._workers = workers

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._workers.quick.stop()
        self._workers.long.stop()
        await super().shutdown(sockets)


def serve(results_folder: Path, port: int, *, opens_browser: bool) -> None:
    """Serve a run until the process is interrupted. Port 0 takes any that is free."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise LexiscopeError(f"Cannot use port {port}: {error.strerror}. Choose another with --port.") from None
    address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
    print(f"The run in {results_folder} is at {address}\nKeep this window open. Ctrl-C stops it.", flush=True)
    if opens_browser:
        Thread(target=webbrowser.open, args=[address], daemon=True).start()  # some browsers return only when closed
    workers = Workers(results_folder.absolute())
    workers.quick.start()
    config = uvicorn.Config(
        create_app(workers),
        log_level="warning",
        headers=RESPONSE_HEADERS,
        timeout_graceful_shutdown=SECONDS_TO_FINISH,
    )
    _Server(config, workers).run([listener])


def create_app(workers: Workers) -> FastAPI:
    """Make the application. FastAPI's own documentation pages are left out, since they load from the internet."""
    app = FastAPI(
        title="lexiscope",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        middleware=guards(),
        exception_handlers={LexiscopeError: _explain},
    )
    app.state.workers = workers
    for router in (pages.router, forms.router, api_router()):
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    return app


async def _explain(request: Request, error: LexiscopeError) -> Response:
    """Give the command's own message, as JSON for the API and as a page for a person."""
    status = 503 if isinstance(error, UnavailableError) else 400
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": str(error)}, status)
    return page("unavailable.html", status, message=str(error), question=request.url.query)
