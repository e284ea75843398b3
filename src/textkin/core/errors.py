"""The one error type that users meet, and its few special cases."""

from importlib import import_module
from types import ModuleType


class TextkinError(ValueError):
    """A problem that the user can put right. The message names it and the next step."""


class SettingError(TextkinError):
    """A problem with one setting or argument."""

    def __init__(self, message: str, name: str = "") -> None:
        super().__init__(message)
        self.name = name


class AlreadyDone(SettingError):
    """A setting came too late, after the work that it governs."""


class Unused(SettingError):
    """A setting that the run would not use."""


class NoSuchText(TextkinError):
    """No text has an id that was asked for."""


class NoSuchColumn(SettingError):
    """A setting names a column that the table lacks."""


class NewerFormat(TextkinError):
    """A stored file that a later release wrote. It must not be overwritten."""


def extra(module: str, name: str, purpose: str) -> ModuleType:
    """Import a library that only an extra installs."""
    try:
        return import_module(module)
    except ImportError:
        raise TextkinError(
            f'{purpose} needs the {name} extra. In textkin\'s folder, run: pip install ".[{name}]"'
        ) from None
