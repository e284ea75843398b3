"""`explore`: the report's page, live."""

import atexit
import socket
import threading
import webbrowser
from typing import Self, Unpack

import uvicorn

from textkin.core import parsers
from textkin.core.door import door
from textkin.core.errors import TextkinError
from textkin.core.keywords import Keywords
from textkin.core.recipe import Recipe, parse_as
from textkin.core.settings import Stage
from textkin.core.wording import option
from textkin.counting.count import Texts
from textkin.serving.app import App
from textkin.serving.session import Session


class Explorer:
    """A running server. `url` opens its page, and `stop()` ends it and removes what was dropped on it."""

    def __init__(self, app: App, listener: socket.socket) -> None:
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/?token={app.token}"
        config = uvicorn.Config(
            app.asgi, log_config=None, access_log=False, lifespan="off", ws="none", timeout_graceful_shutdown=1
        )
        self._app, self._server = app, uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()
        atexit.register(self.stop)

    def stop(self) -> None:
        atexit.unregister(self.stop)
        self._app.jobs.cancel()
        self._server.should_exit = True
        self._thread.join(5)
        self._app.uploads.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def __repr__(self) -> str:
        return f"<Explorer at {self.url}; end it with .stop()>"


@door(Stage.MEASURING)
def explore(
    source: Texts | None = None,
    *,
    title: str = "Corpus",
    by: str | None = None,
    port: int | None = None,
    no_browser: bool = False,
    **settings: Unpack[Keywords],
) -> Explorer:
    """Serve the report's page on this machine alone, and open it. It runs until `.stop()`, or until Python ends.

    Args:
        source: Anything that `count` takes. If not given, the page asks for files.
        title: The page's title.
        by: The column that groups and colors the texts. Chosen for you if not given.
        port: Where to listen. A free one, if not given.
        no_browser: Do not open a browser.

    Example:
        >>> with tk.explore("examples/letters", no_browser=True) as page:
        ...     page.url.startswith("http://127.0.0.1:")
        True
    """
    port = 0 if port is None else parse_as("port", parsers.whole(0, 65535), port)
    Recipe().updated(settings)  # a mistake is refused now, and not when files are dropped
    session = None if source is None else Session(source, settings, title, by)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise TextkinError(f"Port {port} cannot be used: {error.strerror}. Leave out {option('port')}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small answer waits 40 ms
    # The settings of one corpus need not fit the next that is dropped.
    app = App(listener.getsockname()[1], session, {} if session else settings, None if session else by)
    explorer = Explorer(app, listener)
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=[explorer.url], daemon=True).start()
    return explorer
