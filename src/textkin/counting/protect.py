"""Write files. No output may replace a file that the run, its index or its recipe refers to."""

import os
from collections.abc import Iterator
from contextlib import suppress

import pandas as pd

from textkin.core.atomic import check_target, replacing
from textkin.core.errors import TextkinError
from textkin.core.keywords import FilePath
from textkin.core.method import Method
from textkin.core.recipe_file import load_recipe
from textkin.core.recipe_text import recipe_text
from textkin.core.results import Result, method_of
from textkin.counting.index_file import IndexFile
from textkin.counting.stored import index_path, references_of
from textkin.reading.files import find_files, is_url
from textkin.reading.gather import is_input


def protect(target: str, ran: Method | None) -> None:
    """Refuse a target that cannot be written, or that the result's sources, files, indexes or recipes lead to."""
    check_target(target)
    if ran is None or not os.path.isfile(target):
        return
    of_recipes = [path for recipe in ran.followed for path in (recipe, *_of_recipe(recipe))]
    if any(_leads_to(reference, target) for reference in _with_indexes([*ran.references, *of_recipes])):
        raise TextkinError(f"{target} is one of the inputs, and would be lost. Give the output another name.")


def write_file(path: FilePath, content: bytes, ran: Method) -> None:
    path = os.path.expanduser(path)
    protect(path, ran)
    with replacing(path) as stream:
        stream.write(content)


def save_recipe(result: Result | pd.DataFrame, path: FilePath) -> None:
    """Write the recipe that repeats a result, for `recipe=` or the command line's `--recipe`.

    Args:
        result: What any textkin function returned.
        path: The file to write, usually ending in .toml.

    Example:
        >>> tk.save_recipe(tk.tree("examples/letters", metric="burrows", mfw=50), "run.toml")
        >>> tk.distances("examples/letters", recipe="run.toml").attrs["recipe"]["mfw"]
        50
    """
    ran = method_of(result)
    write_file(path, recipe_text(ran, os.path.expanduser(path)).encode(errors="backslashreplace"), ran)


def _of_recipe(path: str) -> list[str]:
    try:
        return load_recipe(path).references()
    except TextkinError:  # it has gone since the run
        return []


def _with_indexes(references: list[str]) -> Iterator[str]:
    for reference in dict.fromkeys(references):
        yield reference
        if index_path(reference):
            with suppress(TextkinError):
                yield from references_of(IndexFile(reference))


def _leads_to(reference: str, target: str) -> bool:
    """A reference is a file, a folder, a glob or an address."""
    if os.path.isfile(reference):
        return os.path.samefile(reference, target)
    try:
        files = [] if is_url(reference) else find_files([reference])
    except TextkinError:  # it has moved
        return False
    size = os.path.getsize(target)
    return any(file.size == size and os.path.samefile(file.path, target) and is_input(file) for file in files)
