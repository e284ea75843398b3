"""No output may replace a file that the run, its index or its recipe refers to."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

from textkin.core.atomic import check_target
from textkin.core.errors import TextkinError
from textkin.core.recipe_file import load_recipe
from textkin.counting.index_file import IndexFile
from textkin.counting.stored import is_index, references_of
from textkin.reading.files import find_files, is_url
from textkin.reading.gather import is_input


def protect(target: str, references: Iterable[str], recipes: Iterable[str] = ()) -> None:
    """Refuse a target that is one of these files or recipes, or a file that one of them leads to.

    A reference is a file, a folder, a glob or an index.
    """
    check_target(target)
    if not os.path.isfile(target):
        return
    of_recipes = [path for recipe in recipes for path in (recipe, *_of_recipe(recipe))]
    if any(_leads_to(reference, target) for reference in _with_indexes([*references, *of_recipes])):
        raise TextkinError(f"{target} is one of the inputs, and would be lost. Give the output another name.")


def _of_recipe(path: str) -> list[str]:
    try:
        return load_recipe(path).references()
    except TextkinError:  # it has gone since the run
        return []


def _with_indexes(references: list[str]) -> Iterator[str]:
    for reference in dict.fromkeys(references):
        yield reference
        if is_index(reference):
            with suppress(TextkinError):
                yield from references_of(IndexFile(reference))


def _leads_to(reference: str, target: str) -> bool:
    path = os.path.expanduser(reference)
    if os.path.isfile(path):
        return os.path.samefile(path, target)
    try:
        files = [] if is_url(reference) else find_files([path])
    except TextkinError:  # it has moved
        return False
    size = os.path.getsize(target)
    return any(file.size == size and os.path.samefile(file.path, target) and is_input(file) for file in files)
