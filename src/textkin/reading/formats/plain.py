"""Plain text."""

from textkin.core.recipe import Recipe
from textkin.reading.content import Content
from textkin.reading.decoding import decode
from textkin.reading.files import File


def read_text(file: File, recipe: Recipe) -> Content:
    decoded = decode(file.read(), file.path, recipe.encoding)
    return Content(decoded.utf8, encoding=decoded.encoding)
