"""Put off the imports that our libraries make and seldom use. They would take a tenth of a short command."""

import sys
import threading
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

_SELDOM_USED = ("chardet", "soupsieve", "yaml")
_OF_NUMPY = ("f2py", "testing", "polynomial")  # SciPy imports every name that NumPy has
_taking_over = threading.Lock()


class _StandIn(ModuleType):
    def __getattr__(self, attribute: str) -> object:
        with _taking_over:
            if sys.modules.get(self.__name__) is self:
                del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), attribute)


def defer_imports() -> None:
    """For a process of our own only."""
    import numpy

    for name in _OF_NUMPY:
        vars(numpy).setdefault(name, _StandIn(f"numpy.{name}"))
    for name in _SELDOM_USED:
        if name not in sys.modules:
            stand_in = _StandIn(name)
            stand_in.__spec__ = find_spec(name)
            sys.modules[name] = stand_in
