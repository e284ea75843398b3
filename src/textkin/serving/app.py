"""The web application. It answers only its own page, in a browser that was given this start's token."""

import json
import re
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from textkin.core.errors import TextkinError
from textkin.core.keywords import Unparsed
from textkin.counting.stored import index_path
from textkin.reading.files import Source
from textkin.reporting.assemble import as_json, live_page
from textkin.serving.answers import Answers
from textkin.serving.jobs import Cancelled, Jobs
from textkin.serving.session import Session
from textkin.serving.uploads import Uploads

MOST_QUESTION_BYTES = 20_000_000  # a pasted novel fits
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
type Endpoint = Callable[[Request], Awaitable[Response]]


class App:
    def __init__(self, port: int, session: Session | None, settings: Unparsed, by: str | None) -> None:
        self.token, self.jobs, self.uploads = secrets.token_urlsafe(24), Jobs(), Uploads()
        self._hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}
        self._session, self._settings, self._by = session, settings, by
        self._batch: str | None = None
        posts = {"/ask": self._ask, "/open": self._open, "/upload": self._upload}
        posts |= {"/progress": self._progress, "/cancel": self._cancel}
        routes = [Route(path, self._guarded(endpoint), methods=["POST"]) for path, endpoint in posts.items()]
        self.asgi = Starlette(routes=[Route("/", self._guarded(self._page)), *routes])

    def _guarded(self, endpoint: Endpoint) -> Endpoint:
        async def guarded(request: Request) -> Response:
            host, token = request.headers.get("host"), request.query_params.get("token", "")
            is_own = host in self._hosts and request.headers.get("origin", f"http://{host}") == f"http://{host}"
            if not is_own or not secrets.compare_digest(token.encode(), self.token.encode()):
                return PlainTextResponse("Open the address that textkin printed when it started.", 403)
            try:
                response = await endpoint(request)
            except TextkinError as error:
                response = _json({"error": self._as_dropped(str(error))}, 400)
            except Cancelled:
                response = _json({"error": "Cancelled."}, 409)
            except MemoryError:
                response = _json({"error": "There is not enough memory for this. Keep fewer texts or words."}, 400)
            response.headers.update(_HEADERS)
            return response

        return guarded

    def _as_dropped(self, text: str) -> str:
        """With the names that the reader knows their files by."""
        folder = rf"{re.escape(str(self.uploads.folder))}[/\\]\w+[/\\](texts|metadata)"
        return re.sub(folder, "YOUR_FILES", re.sub(rf"{folder}[/\\]", "", text))

    async def _page(self, _: Request) -> Response:
        return HTMLResponse(live_page())

    async def _ask(self, request: Request) -> Response:
        asked, session = await _body(request), self._session
        if session is None:
            return _json(None)

        if asked.get("question") != "corpus" and asked.get("serial") != session.serial:
            raise TextkinError("Other texts have been opened since, in another tab. Reload this page.")

        def answer() -> bytes:
            found = Answers(session.under(asked.get("settings", {}))).to(asked["question"])(*asked.get("arguments", ()))
            if isinstance(found, dict) and asked["question"] == "corpus":
                found = found | {"serial": session.serial}
            if isinstance(found, dict) and "command" in found:
                found = found | {"command": self._as_dropped(found["command"])}
            return as_json(found)

        return Response(await self.jobs.run(str(asked.get("job")), answer), media_type="application/json")

    async def _upload(self, request: Request) -> Response:
        batch, name = (request.query_params.get(each, "") for each in ("batch", "name"))
        await self.uploads.receive(batch, name, request.stream())
        return _json(None)

    async def _open(self, request: Request) -> Response:
        """The example, or a batch of uploads. If that fails, what was open stays open."""
        asked = await _body(request)
        batch = asked.get("batch")
        try:
            source, metadata, title = self._dropped(batch) if batch else _example()
            settings = {**self._settings, **({"metadata": str(metadata)} if metadata else {})}
            settings |= {
                name: asked[name] for name in ("text_column", "id_column", "skip_bad") if batch and asked.get(name)
            }
            session = await self.jobs.run(
                str(asked.get("job")), lambda: Session([Source(str(source))], settings, title, self._by)
            )
        except TextkinError, Cancelled:
            self._discard(batch)
            raise
        self._discard(self._batch)
        self._session, self._batch = session, batch
        return _json(None)

    def _discard(self, batch: str | None) -> None:
        if batch and batch.isalnum():
            self.uploads.remove(batch)

    def _dropped(self, batch: str) -> tuple[Path, Path | None, str]:
        texts, tables = (self.uploads.path(batch, kind) for kind in ("texts", "metadata"))
        if not (dropped := list(texts.glob("*"))):
            raise TextkinError("No texts were given. Choose files, a folder or a zip.")
        source = dropped[0] if len(dropped) == 1 else texts
        if index_path(source):  # which names files elsewhere
            raise TextkinError(f"An index is opened when you start: textkin explore {source.name}")
        return source, next(tables.glob("*"), None), source.stem if len(dropped) == 1 else "Your texts"

    async def _progress(self, request: Request) -> Response:
        return _json(self.jobs.progress((await _body(request)).get("jobs", [])))

    async def _cancel(self, request: Request) -> Response:
        self.jobs.cancel((await _body(request)).get("jobs", []))
        return _json(None)


def _example() -> tuple[Path, Path, str]:
    folder = Path(str(files("textkin_examples") / "letters"))
    return folder, folder.with_suffix(".csv"), "Nine letters"


async def _body(request: Request) -> dict[str, Any]:
    content = bytearray()
    async for part in request.stream():
        content += part
        if len(content) > MOST_QUESTION_BYTES:
            raise TextkinError(f"The page takes up to {MOST_QUESTION_BYTES // 10**6} MB of pasted text. Paste less.")
    with suppress(ValueError, RecursionError):
        if isinstance(body := json.loads(content), dict):
            return body
    raise TextkinError("This is no question from the page.")


def _json(value: object, status: int = 200) -> Response:
    return Response(as_json(value), status, media_type="application/json")
