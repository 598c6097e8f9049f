"""Refuse what does not come from the user. Any site that they visit can make their browser send requests here."""

from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
MOST_MEGABYTES = 10  # of all that one form sends
RESPONSE_HEADERS = [("X-Frame-Options", "DENY"), ("X-Content-Type-Options", "nosniff"), ("Cache-Control", "no-cache")]


def guards() -> list[Middleware]:
    """List the checks that every request passes. Another host's name could have been pointed at this computer."""
    return [
        Middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"]),
        Middleware(_OwnSiteOnly),
        Middleware(RequestBodyLimitMiddleware, max_body_size=MOST_MEGABYTES * 2**20),
    ]


class _OwnSiteOnly:
    """Refuses a request that a browser marks as another site's. Programs such as R send no such marks."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and _is_from_another_site(Headers(scope=scope)):
            message = "lexiscope does not answer other sites. To open it, paste its address into the address bar."
            await PlainTextResponse(message, status_code=403)(scope, receive, send)
        else:
            await self._app(scope, receive, send)


def _is_from_another_site(headers: Headers) -> bool:
    own_origin = f"http://{headers['host']}"
    is_own_or_typed = headers.get("sec-fetch-site", "none") in ("same-origin", "none")
    return not is_own_or_typed or headers.get("origin", own_origin) != own_origin
