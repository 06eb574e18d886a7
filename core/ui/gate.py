"""What stands in front of Gradio's server: only what the page and the API need gets through."""

import json
import re
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import gradio.routes
from gradio.route_utils import upload_fn
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core.limits import GB, gigabytes
from core.ui.visitor import Site

LOOPBACK = ("127.0.0.1", "localhost", "::1")
PROXIED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
# Not among them: Gradio's `file=`, which gives any upload or result to whoever has its address, and fetches URLs.
OPEN = re.compile(
    r"(queue|run|call|heartbeat|upload|upload_progress|cancel|reset|info|openapi\.json|startup-events|app_id)(/.*)?"
)
MOST_JSON = 1_000_000  # bytes


class Refused(Exception):
    """The status and the reason."""


class Gate:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site
        gradio.routes.upload_fn = _upload_apart  # type: ignore[assignment]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            if scope["type"] == "http":
                receive = await self._admit(scope, receive)
        except Refused as refusal:
            await PlainTextResponse(refusal.args[1], refusal.args[0])(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    async def _admit(self, scope: Scope, receive: Receive) -> Receive:
        headers, (_, api, route) = Headers(scope=scope), scope["path"].partition("/gradio_api/")
        # A tunnel, a proxy, or a web page that points its own name at this computer.
        from_afar = urlsplit(f"//{headers.get('host', '')}").hostname not in LOOPBACK or any(map(headers.get, PROXIED))
        if self._site.private and from_afar:
            raise Refused(403, "This app is for its own computer. To serve it through a proxy, set GRADIO_ROOT_PATH.")
        if api and not OPEN.fullmatch(route):
            raise Refused(403, "This app has no such route.")
        if scope["method"] != "POST":
            return receive
        if route == "upload":
            self._check_upload(headers.get("content-length", ""))
            return receive
        return await _checked_body(receive)

    def _check_upload(self, length: str) -> None:
        if not length.isdecimal():
            raise Refused(411, "An upload must state its length.")
        if int(length) > (limit := self._site.limits.upload):
            raise Refused(413, f"The upload is larger than the limit of {gigabytes(limit)}.")
        if 2 * int(length) + GB / 2 > shutil.disk_usage(tempfile.gettempdir()).free:  # it is copied into a gallery
            raise Refused(413, "There is not enough free disk space for the upload.")


async def _checked_body(receive: Receive) -> Receive:
    """Reads a request's body, and returns a `receive` that gives it again."""
    body, more = b"", True
    while more:
        message = await receive()
        body, more = body + message.get("body", b""), message.get("more_body", False)
        if len(body) > MOST_JSON:
            raise Refused(413, "The request is too long.")
    try:
        if any("://" in path for path in _paths(json.loads(body))):  # Gradio would download it, whatever its size
            raise Refused(403, "Upload the file itself. The app fetches no address.")
    except RecursionError:
        raise Refused(413, "The request is nested too deeply.") from None
    except ValueError:
        pass  # the sign-in form
    unread = [{"type": "http.request", "body": body}]

    async def again() -> Message:
        return unread.pop() if unread else await receive()

    return again


def _paths(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield str(value.get("path", ""))
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _paths(item)


def _upload_apart(request: Any, folder: str, *args: Any, **options: Any) -> Any:
    """Gradio files an upload under its hash, so two visitors with the same picture would share, and lose, one copy."""
    return upload_fn(request, str(Path(folder, secrets.token_hex(16))), *args, **options)
