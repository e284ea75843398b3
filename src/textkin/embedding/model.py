"""A loaded model: its tokenizer, and its network once that is needed."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from textkin.core.arrays import Array
from textkin.core.errors import TextkinError
from textkin.embedding.card import read_card
from textkin.embedding.hub import ModelFiles

if TYPE_CHECKING:
    from textkin.embedding.network import Network

_PROBES = (
    "harbor",
    "Where is my parcel?",
    "The ship lay at anchor for three days, and on the fourth, when the wind had turned, we made for the open sea.",
)
_UNKNOWN = ("[UNK]", "<unk>")


class Model:
    def __init__(self, files: ModelFiles) -> None:
        self.files = files
        with self._reading():
            self.card = read_card(files)
            self._tokenizer = _tokenizer(str(files.folder / "tokenizer.json"))
        self.unknown = [token for name in _UNKNOWN if (token := self._tokenizer.token_to_id(name)) is not None]
        self._network: Network | None = None
        self._loading = threading.Lock()

    def tokens(self, strings: Sequence[str]) -> list[list[int]]:
        """With those that mark the start and the end, and however many they are."""
        prompted = [self.card.prompt + each for each in strings]
        prompted = [each.lower() for each in prompted] if self.card.lowers else prompted
        return [each.ids for each in self._tokenizer.encode_batch(prompted)]

    @property
    def network(self) -> Network:
        with self._loading:
            if self._network is None:
                from textkin.embedding.network import load_network

                probes: list[Array] = [np.array(each, np.int64)[: self.card.limit] for each in self.tokens(_PROBES)]
                with self._reading():
                    self._network = load_network(self.files, self.card, probes)
        return self._network

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except TextkinError, MemoryError:
            raise
        except Exception as error:  # the libraries raise no narrower kind
            raise TextkinError(
                f"The model {self.files.name} cannot be read ({str(error)[:200] or type(error).__name__}). "
                f"If its files in {self.files.folder} are damaged, fetch them again; or choose another model."
            ) from None


@lru_cache(2)
def load_model(files: ModelFiles) -> Model:
    return Model(files)


def _tokenizer(path: str) -> Any:
    """Of either generation of the library, since transformers holds many installations to the older."""
    from tokenizers import Tokenizer

    tokenizer: Any = Tokenizer.from_file(path)
    if hasattr(tokenizer, "compile"):
        tokenizer.padding = tokenizer.truncation = None
        return tokenizer.compile()
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer
