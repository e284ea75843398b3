"""What happens as a public function is entered: its settings are checked, and its notices begin to collect."""

import inspect
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any

from textkin.core.errors import Unused
from textkin.core.keywords import Unparsed
from textkin.core.notices import collecting, notice
from textkin.core.recipe import Recipe
from textkin.core.recipe_file import load_recipe, require_known, with_saved_settings
from textkin.core.settings import SETTINGS, Stage
from textkin.core.wording import listing, option

_given: ContextVar[Collection[str]] = ContextVar("given", default=())
_from_recipe: ContextVar[Collection[str]] = ContextVar("from_recipe", default=())
_NOT_DONE = {Stage.SELECTING: "select terms", Stage.WEIGHTING: "weigh terms", Stage.MEASURING: "measure distances"}


def unused(*names: str, why: str) -> None:
    """Refuse these settings or arguments if the user gave them to this run.

    One that came with a recipe, an index or an earlier step may serve other runs, so it gets a notice.
    """
    for name in names:
        is_given = name in _given.get() if name in SETTINGS else True
        if is_given and name not in _from_recipe.get():
            raise Unused(f"{option(name)} would not be used: {why}. Leave it out.", name)
    if names:
        say_unused(*names, why=why)


def say_unused(*names: str, why: str) -> None:
    notice(f"Not used, since {why}: {listing([option(name) for name in names])}.")


def why_not(study: str, name: str) -> str:
    return f"{study} does not {_NOT_DONE.get(SETTINGS[name].stage, 'need it')}"


@contextmanager
def from_recipe(arguments: Collection[str]) -> Iterator[None]:
    """Mark the arguments that the command line took from a recipe."""
    token = _from_recipe.set(arguments)
    try:
        yield
    finally:
        _from_recipe.reset(token)


def door[**Parameters, Returned](
    last: Stage, one_of: Collection[str] = ()
) -> Callable[[Callable[Parameters, Returned]], Callable[Parameters, Returned]]:
    """Make a public function of one whose `**settings` are those of the stages up to `last`.

    The function gets them without Nones, and with those of a `recipe` filled in. A recipe of this very function also
    fills in its arguments; giving any of `one_of` replaces all of those.
    """

    def decorate(function: Callable[Parameters, Returned]) -> Callable[Parameters, Returned]:
        signature = inspect.signature(function)
        own = [name for name in signature.parameters if name != "settings"]

        @wraps(function)
        def enter(*positional: Any, **keywords: Any) -> Returned:
            require_known(keywords, [*own, "recipe"])
            arguments = {name: value for name, value in keywords.items() if name in own}
            given = {name: value for name, value in keywords.items() if value is not None}
            settings = {name: value for name, value in given.items() if name not in own}
            token = _given.set(given)
            try:
                with collecting():
                    _refuse_later_stages(function.__name__, settings, last)
                    passed = {*own[: len(positional)], *given}
                    passed |= set(one_of) if passed.intersection(one_of) else set()
                    taken = _saved_arguments(function.__name__, settings, set(own) - passed)
                    chosen = {name: value for name, value in arguments.items() if value is not None}
                    with from_recipe({*_from_recipe.get(), *taken}):
                        return function(*positional, **arguments | with_saved_settings(settings) | taken | chosen)
            finally:
                _given.reset(token)

        _spell_out(enter, signature, last)
        return enter

    return decorate


def _saved_arguments(study: str, settings: Unparsed, wanted: set[str]) -> dict[str, Any]:
    path = settings.get("recipe")
    if not isinstance(path, str | os.PathLike) or (stored := load_recipe(os.fspath(path))).command != study:
        return {}
    arguments = {name: value for name, value in stored.arguments.items() if name in wanted and value is not False}
    if arguments and stored.recipe.defaults.edition == 1:  # whose programs count on getting the settings alone
        notice(
            f"Of a recipe from textkin 0.1, Python takes only the settings. Pass "
            f"{listing(list(map(option, arguments)))} yourself."
        )
        return {}
    return arguments


def _refuse_later_stages(study: str, settings: Unparsed, last: Stage) -> None:
    """The finished method would refuse them too, but only after the work."""
    later = {name: value for name, value in settings.items() if name != "recipe" and SETTINGS[name].stage > last}
    if not later:
        return
    recipe = Recipe().updated(later)
    for name in (name for name in recipe.values(*_NOT_DONE) if name in later):
        chooses_features = name == "preset" and recipe.preset == "tags"
        chooses_weights = name == "metric" and recipe.delta and last == Stage.WEIGHTING
        if name == "metric" and recipe.metric == "cosine" and last == Stage.WEIGHTING:
            _given.set([each for each in _given.get() if each != name])  # it asks for the default, so a notice will do
        elif not chooses_features and not chooses_weights:
            unused(name, why=why_not(study, name))


def _spell_out(function: Callable[..., object], signature: inspect.Signature, last: Stage) -> None:
    """List the settings in the signature and docstring, for `help()` and for completion in a notebook."""
    taken = [
        name
        for name, setting in SETTINGS.items()
        if (setting.stage <= last or setting.stage == Stage.RUNNING) and name not in signature.parameters
    ]
    *own, rest = signature.parameters.values()
    added = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in taken]
    function.__signature__ = signature.replace(parameters=[*own, *added, rest])  # type: ignore[attr-defined]
    lines = "".join(f"\n    {name}: {SETTINGS[name].help}" for name in taken)
    function.__doc__ = f"{inspect.getdoc(function)}\n\nSettings:{lines}"
