"""Links for posts whose site does not give them."""

import re

from textkin.core.errors import TextkinError
from textkin.core.wording import option

_DATED = re.compile(r"(\d{4})-(\d\d)-(\d\d)")


def checked(pattern: str) -> str:
    named = set(re.findall(r"\{(\w*)\}", pattern))
    if named - {"id", "slug", "year", "month", "day"} or not named & {"id", "slug"}:
        raise TextkinError(
            f"{option('link_pattern', pattern)} must have {{slug}} or {{id}}, and may have only {{year}}, {{month}} "
            f"and "
            "{day} beside them."
        )
    return pattern


def link_by(pattern: str, id: str, slug: str, date: str) -> str:
    """The date of the front matter wins over that of the name."""
    path = re.sub(r"(^|/)_posts/|(?<=.)/index(\.\w\w)?$", lambda found: found[1] or "", id)
    folder, _, name = path.rpartition("/")
    in_name = _DATED.match(name) if name[10:11] == "-" and name[11:] else None
    dated = _DATED.match(date) or in_name
    parts = dict(zip(("year", "month", "day"), dated.groups() if dated else ("",) * 3, strict=True))
    parts |= {"id": id, "slug": (folder and folder + "/") + (slug or name[11 if in_name else 0 :])}
    return re.sub(r"\{(\w+)\}", lambda found: parts.get(found[1], found[0]), pattern)


def harmless(link: str) -> str:
    """A link that would run a script is left blank."""
    return link if re.match(r"https?://|[^:]*([/?#]|$)", link, re.IGNORECASE) else ""
