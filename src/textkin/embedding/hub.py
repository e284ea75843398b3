"""Find a model's files, in a folder or at Hugging Face. Only data is fetched: weights, a tokenizer and settings."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from textkin.core.errors import TextkinError, extra
from textkin.core.notices import log
from textkin.core.recipe_file import file_hash
from textkin.core.wording import option
from textkin.embedding.cache import cache_folder
from textkin.embedding.kinds import is_buildable

DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
DEFAULT_REVISION = "d6cffd338414d6a1c1f5decfad5fec62eebc90d5"
WEIGHTS, EXPORT = "model.safetensors", "onnx/model.onnx"
_NEEDED = ("config.json", "tokenizer.json")
_OPTIONAL = (
    "1_Pooling/config.json",
    "config_sentence_transformers.json",
    "sentence_bert_config.json",
    "tokenizer_config.json",
    "modules.json",
)
_LIBRARIES = ("huggingface_hub", "onnx", "onnxruntime", "platformdirs", "safetensors", "tokenizers", "tqdm")
_A_DAY = 86_400  # seconds
_INSTEAD = f"Choose a sentence-transformers model of the BERT family, such as {DEFAULT_MODEL}."


@dataclass(frozen=True)
class ModelFiles:
    name: str
    revision: str  # a commit at Hugging Face, or a hash of a folder's files
    folder: Path

    def unusable(self, why: str) -> TextkinError:
        return TextkinError(f"The model {self.name} cannot be used: {why}. {_INSTEAD}")


def is_folder(name: str) -> bool:
    """The setting's parser makes a folder's path whole, and no name at Hugging Face is one."""
    return os.path.isabs(name)


def find_model(name: str, revision: str | None) -> ModelFiles:
    for library in _LIBRARIES:
        if find_spec(library) is None:
            extra(library, "meaning", option("preset", "meaning"))
    if is_folder(name):
        return _in_folder(name, revision)
    revision = revision or (DEFAULT_REVISION if name == DEFAULT_MODEL else None)
    folder = _downloaded_before(name, revision) or _download(name, revision)
    return ModelFiles(name, folder.name, folder)


def _in_folder(name: str, revision: str | None) -> ModelFiles:
    folder = Path(name)
    if not folder.is_dir():
        raise TextkinError(f"There is no folder {name}. Say where the model is now with {option('model')}.")
    held = [file for file in (*_NEEDED, *_OPTIONAL, WEIGHTS, EXPORT) if (folder / file).is_file()]
    _require_files(name, held)
    hashes = "".join(_hash_of(str(folder / file), (folder / file).stat().st_mtime_ns) for file in held)
    found = hashlib.sha256(hashes.encode()).hexdigest()[:40]
    if revision and revision != found:
        raise TextkinError(
            f"The model in {name} is not the one that was used before (revision {revision}). "
            "Put that one back, or start again from the texts."
        )
    return ModelFiles(name, found, folder)


@cache
def _hash_of(path: str, changed: int) -> str:
    return file_hash(path)


def _require_files(name: str, held: list[str]) -> None:
    lacking = [file for file in _NEEDED if file not in held] + [WEIGHTS] * (WEIGHTS not in held and EXPORT not in held)
    if lacking:
        raise TextkinError(f"The model {name} has no {' and no '.join(lacking)}. {_INSTEAD}")


def _downloaded_before(name: str, revision: str | None) -> Path | None:
    """Another program may have fetched the weights alone, without the files that say how to use them."""
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError, OSError):  # no valid name, or no cache
        if isinstance(config := try_to_load_from_cache(name, "config.json", revision=revision), str):
            folder = Path(config).parent
            has_weights = (folder / WEIGHTS).is_file() or (folder / EXPORT).is_file()
            is_whole = (folder / "modules.json").is_file() or (cache_folder() / f"{folder.name}.whole").exists()
            return folder if has_weights and is_whole and (folder / "tokenizer.json").is_file() else None
    return None


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import constants, hf_hub_download, model_info

    # A timeout that is set to years, for "never", overflows in the HTTP client.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _A_DAY)
    try:
        listed = model_info(name, revision=revision, files_metadata=True, timeout=20).siblings or []
        sizes = {file.rfilename: file.size or 0 for file in listed}
        _require_files(name, list(sizes))
        small = [file for file in (*_NEEDED, *_OPTIONAL) if file in sizes]
        folder = Path(hf_hub_download(name, "config.json", revision=revision)).parent
        weights = WEIGHTS if WEIGHTS in sizes and (is_buildable(folder) or EXPORT not in sizes) else EXPORT
        if weights == WEIGHTS and not is_buildable(folder):
            raise ModelFiles(name, "", folder).unusable(f"its kind is not known here, and it has no {EXPORT}")
        megabytes = sum(sizes[file] for file in (*small, weights)) / 1e6
        log.warning(
            f"Downloading the model {name} ({megabytes:,.0f} MB), once, to {constants.HF_HUB_CACHE}. No text is sent."
        )
        for file in (*small, weights):  # the weights last, so that they show the rest to be there
            hf_hub_download(name, file, revision=folder.name)
        with suppress(OSError):
            (cache_folder() / f"{folder.name}.whole").touch()
    except TextkinError:
        raise
    except Exception as error:  # which the library's HTTP client decides, and that differs between releases
        raise _not_fetched(name, revision, error) from None
    return folder


def _not_fetched(name: str, revision: str | None, error: Exception) -> TextkinError:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status in (401, 403, 404) or type(error).__name__ == "HFValidationError":
        wanted = f"{name} at revision {revision}" if revision else name
        return TextkinError(
            f"{wanted} is no folder, and no model that Hugging Face lets you fetch. "
            f"Check the name, which is like {DEFAULT_MODEL}."
        )
    cause = getattr(error, "strerror", None) or type(error).__name__
    return TextkinError(
        f"The model {name} could not be downloaded ({cause}). Check the network and run this again, "
        f"or copy the model from another machine and give its folder as {option('model')}."
    )
