"""What a model's files say of how to use it, as sentence-transformers reads them."""

import json
from dataclasses import dataclass
from typing import Any

from textkin.core.notices import notice
from textkin.embedding.hub import ModelFiles
from textkin.embedding.kinds import KINDS, Kind

_MOST_TOKENS = 512  # attention takes time by their square
_POOLINGS = {"pooling_mode_cls_token": "cls", "pooling_mode_mean_tokens": "mean"}


@dataclass(frozen=True)
class Card:
    config: dict[str, Any]  # of the network
    pooling: str  # "cls" for the first token's state, or "mean"
    limit: int  # tokens
    prompt: str
    lowers: bool


def read_card(files: ModelFiles) -> Card:
    def read(name: str) -> Any:
        return json.loads((files.folder / name).read_bytes()) if (files.folder / name).is_file() else {}

    steps = [module["type"].rpartition(".")[2] for module in read("modules.json")]
    if further := [step for step in steps if step not in ("Transformer", "Pooling", "Normalize")]:
        raise files.unusable(f"it has a {further[0]} step")
    if not steps:
        notice(f"The model {files.name} does not say that it was made to compare texts. Its tokens' mean is taken.")
    config, own, prompts = map(read, ("config.json", "sentence_bert_config.json", "config_sentence_transformers.json"))
    positions = config.get("max_position_embeddings", _MOST_TOKENS)
    positions -= KINDS.get(config.get("model_type"), Kind()).first_position
    limit = own.get("max_seq_length") or read("tokenizer_config.json").get("model_max_length") or positions
    prompt = (prompts.get("prompts") or {}).get(prompts.get("default_prompt_name"), "")
    pooling = _pooling(files, read("1_Pooling/config.json")) if steps else "mean"
    return Card(config, pooling, int(min(limit, positions, _MOST_TOKENS)), prompt, own.get("do_lower_case", False))


def _pooling(files: ModelFiles, settings: dict[str, Any]) -> str:
    switched_on = [
        _POOLINGS.get(name, name) for name, value in settings.items() if name.startswith("pooling_mode_") and value
    ]
    mode = settings.get("pooling_mode") or " and ".join(switched_on)
    if mode not in _POOLINGS.values():
        raise files.unusable(f"it pools its tokens by {mode}" if mode else "it has no 1_Pooling/config.json")
    return str(mode)
