"""E-mail: what the sender wrote, without quoted replies and attachments."""

import email
import email.errors
import re
from email.header import decode_header, make_header
from email.message import Message
from email.utils import parseaddr, parsedate

from textkin.core.errors import TextkinError
from textkin.core.settings import Reading
from textkin.core.wording import option
from textkin.reading.content import Content
from textkin.reading.decoding import decode
from textkin.reading.files import File
from textkin.reading.formats.html import parse_fragment, text_of
from textkin.reading.remarks import Note
from textkin.reading.wrapping import unwrapped

_QUOTED = re.compile(r"^(?:.{1,200}:\n\n?(?=>))?>.*\n?", re.MULTILINE)  # with the line that brings it in
# Outlook marks no lines. It sets a rule, or the headers of the earlier message, over all that it quotes.
_EARLIER_MESSAGE = re.compile(
    r"^-{2,} ?Original Message ?-{2,}|^(?:[-_]{2,}.{0,60}\n+)?"
    r"(?:From|Von|De|Da|Van|Od|Från|Fra|От)\s?: .*\n+(?:\w[\w ]{0,20}\s?: .*\n+){2}",
    re.MULTILINE,
)
_SEPARATOR = re.compile(rb"^From \S+ [^\n]*\d\d:\d\d[^\n]*\n", re.MULTILINE)


def read_message(file: File, reading: Reading) -> Content:
    try:
        message = email.message_from_bytes(_with_newlines(file.read().removeprefix(b"\xef\xbb\xbf")))
        parts = [part for part in message.walk() if not part.is_multipart()]
        bodies = _bodies(message)
    except RecursionError:
        raise TextkinError(f"{file.path} nests its parts too deeply. Give {option('skip_bad', True)}.") from None
    inline = [part for part in parts if not part.get_filename() and part.get_content_maintype() == "text"]
    text = ""
    notes: list[Note] = []
    for body in bodies:
        own, its_notes = _own_words(body, file.path, reading)
        text, notes = f"{text}\n{own}" if text else own, list(dict.fromkeys(notes + its_notes))
    if len(inline) < len(parts) or any(part.get_content_maintype() == "message" for part in message.walk()):
        notes.append(Note("left out", "attachments are left out"))
    day = parsedate(_header(message, "Date"))
    name, address = parseaddr(_header(message, "From"))
    fields = {
        "title": _header(message, "Subject"),
        "author": name or address,
        "date": day and "{:04}-{:02}-{:02}".format(*day),
    }
    return Content(
        text.encode(errors="replace"), {key: value or None for key, value in fields.items()}, notes=tuple(notes)
    )


def _with_newlines(raw: bytes) -> bytes:
    return raw if b"\n" in raw else raw.replace(b"\r", b"\n")  # as old Macs saved it


def _bodies(part: Message) -> list[Message]:
    """The pieces of the text, between which pictures may stand. Of alternatives, the plain one."""
    if part.get_filename() or part.get_content_maintype() not in ("multipart", "text"):
        return []
    if not part.is_multipart():
        return [part] if part.get_content_subtype() in ("plain", "html") else []
    found = [own for each in part.get_payload() if isinstance(each, Message) and (own := _bodies(each))]
    if part.get_content_subtype() == "alternative" and found:
        return min(found, key=lambda own: own[0].get_content_subtype() != "plain")
    return [body for own in found for body in own]


def _own_words(body: Message, origin: str, reading: Reading) -> tuple[str, list[Note]]:
    raw = body.get_payload(decode=True)
    decoded = decode(raw if isinstance(raw, bytes) else b"", origin, reading.encoding, hint=body.get_content_charset())
    text = decoded.with_newlines
    if body.get_content_subtype() == "html":
        root = parse_fragment(text, origin)
        quotations = [
            each
            for each in root.iter("blockquote", "div")
            if each.get("type") == "cite" or "gmail_quote" in each.get("class", "")
        ]
        for each in quotations:
            each.clear(keep_tail=True)
        own, quoted = text_of(root).decode(), len(quotations)
    else:
        own, quoted = _QUOTED.subn("", re.sub(r"(?m)^>From ", "From ", text))
        own = unwrapped(own.encode(errors="replace")).decode()
    if earlier := _EARLIER_MESSAGE.search(own):
        own, quoted = own[: earlier.start()], quoted + 1
    return own, [*decoded.notes, *[Note("left out", "quoted replies are left out")] * bool(quoted)]


def _header(message: Message, name: str) -> str:
    value = message.get(name, "")
    if not isinstance(value, str):  # bare 8-bit text, which is UTF-8 today
        return b"".join(part for part, _ in decode_header(value)).decode(errors="replace")
    try:
        return " ".join(str(make_header(decode_header(value))).split())
    except LookupError, ValueError, email.errors.MessageError:
        return value


def split_mailbox(file: File, reading: Reading) -> list[File]:
    _, *messages = _SEPARATOR.split(file.read())
    if not messages:
        raise TextkinError(f"{file.path} holds no message that begins with a From line. Export the mailbox anew.")
    return file.parts(messages, ".eml")
