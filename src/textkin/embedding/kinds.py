"""The kinds of network that textkin builds from their weights alone, and what each calls its parts."""

import json
from pathlib import Path
from typing import NamedTuple


class Kind(NamedTuple):
    first_position: int = 0
    layer: str = "encoder.layer.{}."
    projections: tuple[str, str, str] = ("attention.self.query", "attention.self.key", "attention.self.value")
    attended: str = "attention.output.dense"
    attended_norm: str = "attention.output.LayerNorm"
    widened: str = "intermediate.dense"
    narrowed: str = "output.dense"
    narrowed_norm: str = "output.LayerNorm"


KINDS = {
    "bert": Kind(),
    "roberta": Kind(2),
    "xlm-roberta": Kind(2),
    "camembert": Kind(2),
    "mpnet": Kind(
        2,
        projections=("attention.attn.q", "attention.attn.k", "attention.attn.v"),
        attended="attention.attn.o",
        attended_norm="attention.LayerNorm",
    ),
}


def is_buildable(folder: Path) -> bool:
    """A model that brings code of its own may call itself bert, and differ."""
    config = json.loads((folder / "config.json").read_bytes())
    return (
        config.get("model_type") in KINDS
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and "auto_map" not in config
    )
