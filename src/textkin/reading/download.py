"""Fetch one address."""

import http.client
import re
import string
import time
import urllib.error
import urllib.request
from functools import partial
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from textkin.core.errors import TextkinError
from textkin.reading.files import File, held

PATIENCE = 15  # seconds of silence
LONGEST_WAIT = 60  # seconds in all
LARGEST_DOWNLOAD = 2**26


class Answer(NamedTuple):
    file: File
    is_redirected: bool
    robots: str  # what the server tells search engines


def download(url: str) -> File:
    return fetch(url).file


def fetch(url: str) -> Answer:
    opener = urllib.request.OpenerDirector()  # http(s) alone, also after a redirect
    request = urllib.request
    for handler in (request.ProxyHandler, request.HTTPHandler, request.HTTPSHandler, request.UnknownHandler):
        opener.add_handler(handler())
    for handler in (request.HTTPRedirectHandler, request.HTTPDefaultErrorHandler, request.HTTPErrorProcessor):  # type: ignore[assignment]
        opener.add_handler(handler())
    opener.addheaders = [("User-Agent", "textkin")]
    deadline, body = time.monotonic() + LONGEST_WAIT, bytearray()
    try:
        with opener.open(_as_ascii(url), timeout=PATIENCE) as response:
            while part := response.read1(2**16):
                body += part
                if max(len(body), response.length or 0) > LARGEST_DOWNLOAD:
                    raise OSError(f"it is larger than the limit of {LARGEST_DOWNLOAD >> 20} MB")
                if time.monotonic() > deadline:
                    raise OSError(f"it took more than {LONGEST_WAIT} seconds")
            charset, final = response.headers.get_content_charset(), response.url
            robots = response.headers.get("X-Robots-Tag", "")
            if response.length:
                raise OSError("the answer broke off")
    except (OSError, ValueError, http.client.HTTPException) as error:
        problem = error if isinstance(error, urllib.error.HTTPError) else getattr(error, "reason", error)
        raise TextkinError(f"{url} cannot be fetched: {problem}. Check the address, or save it as a file.") from None
    parts, content = urlsplit(url), bytes(body)
    name = re.sub(r"[^\w.]+", "-", f"{parts.hostname}{parts.path} {parts.query}").strip("-")
    file = File(url, name, len(content), opener=partial(held, content), charset=charset)
    return Answer(file, urlsplit(final).path.rstrip("/") != urlsplit(_as_ascii(url)).path.rstrip("/"), robots)


def _as_ascii(url: str) -> str:
    """As a browser sends an address that has accents or spaces."""
    parts = urlsplit(url)
    path, query = (quote(part, safe=string.punctuation) for part in (parts.path, parts.query))
    return parts._replace(path=path, query=query).geturl()
