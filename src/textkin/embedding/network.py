"""Run a model's network: rows of tokens become unit vectors."""

from functools import lru_cache

import ml_dtypes  # noqa: F401  (it teaches NumPy the bfloat16 of many models' weights)
import numpy as np
import onnxruntime
from safetensors.numpy import load_file

from textkin.core.arrays import Array, unit_rows
from textkin.embedding.card import Card
from textkin.embedding.graph import BIAS, STATES, build_graph
from textkin.embedding.hub import EXPORT, WEIGHTS, ModelFiles
from textkin.embedding.kinds import KINDS, is_buildable

_GPUS = ("CUDAExecutionProvider", "ROCMExecutionProvider", "DmlExecutionProvider")
_CPU = "CPUExecutionProvider"
_WORDS, _DISTANCES = "embeddings.word_embeddings.weight", "encoder.relative_attention_bias.weight"
_FAITHFUL = 0.995  # the least mean cosine between a quantized network's vectors and the true ones
_FARTHEST = 128  # tokens: MPNet tells no greater distances apart


class Network:
    """As the model's makers exported it. Any number of threads may run it at once."""

    def __init__(self, files: ModelFiles, card: Card) -> None:
        self._card = card
        self._session = _session(str(files.folder / EXPORT))

    @property
    def is_on_gpu(self) -> bool:
        return bool(self._session.get_providers()[0] != _CPU)

    def __call__(self, tokens: Array) -> Array:
        states = self._session.run(None, self._inputs(tokens))[0]
        return unit_rows(states[:, 0] if self._card.pooling == "cls" else states.mean(axis=1))

    def _inputs(self, tokens: Array) -> dict[str, Array]:
        known = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        return {each.name: known[each.name] for each in self._session.get_inputs()}


class _BuiltNetwork(Network):
    """Built from the weights: on a CPU in 8 bits, if that leaves the vectors of the `probes` nearly as they are."""

    def __init__(self, files: ModelFiles, card: Card, probes: list[Array]) -> None:
        self._card = card
        stored = load_file(files.folder / WEIGHTS)
        prefix = next(name for name in stored if name.endswith(_WORDS)).removesuffix(_WORDS)
        tensors = {
            name.removeprefix(prefix).replace(".gamma", ".weight").replace(".beta", ".bias"): values
            for name, values in stored.items()
        }

        def weight(name: str) -> Array:
            return tensors[name].astype(np.float32)

        self._words, self._distances = tensors[_WORDS], weight(_DISTANCES) if _DISTANCES in tensors else None
        first = KINDS[card.config["model_type"]].first_position
        self._positions = weight("embeddings.position_embeddings.weight")[first:]
        if (types := "embeddings.token_type_embeddings.weight") in tensors:
            self._positions += weight(types)[0]
        self._session = exact = _session(build_graph(card, weight, False, _DISTANCES in tensors))
        if not self.is_on_gpu:
            true = np.vstack([self(tokens[None]) for tokens in probes])
            self._session = _session(build_graph(card, weight, True, _DISTANCES in tensors))
            rough = np.vstack([self(tokens[None]) for tokens in probes])
            if not (true * rough).sum(axis=1).mean() >= _FAITHFUL:
                self._session = exact

    def _inputs(self, tokens: Array) -> dict[str, Array]:
        inputs = {STATES: self._words[tokens].astype(np.float32) + self._positions[: tokens.shape[1]]}
        if self._distances is not None:
            inputs[BIAS] = self._distances[_buckets(tokens.shape[1], len(self._distances))].transpose(2, 0, 1).copy()
        return inputs


def load_network(files: ModelFiles, card: Card, probes: list[Array]) -> Network:
    if (files.folder / WEIGHTS).is_file() and is_buildable(files.folder):
        return _BuiltNetwork(files, card, probes)
    if not (files.folder / EXPORT).is_file():
        raise files.unusable(f"its kind is not known here, and it has no {EXPORT}")
    network = Network(files, card)
    network(probes[0][None])
    return network


def _session(graph: str | bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # each of our threads has a batch of its own
    options.log_severity_level = 4
    gpus = [provider for provider in _GPUS if provider in onnxruntime.get_available_providers()]
    # On a CPU the fused step takes several times as long as its two parts.
    return onnxruntime.InferenceSession(graph, options, [*gpus, _CPU], disabled_optimizers=["SkipLayerNormFusion"])


@lru_cache(16)
def _buckets(length: int, count: int) -> Array:
    """For each pair of tokens, MPNet's class of their distance: exact when near, and then by its logarithm."""
    ahead, exact = np.arange(length) - np.arange(length)[:, None], count // 4
    far = exact * (1 + np.log(np.maximum(np.abs(ahead), exact) / exact) / np.log(_FARTHEST / exact)) + 1e-6
    return 2 * exact * (ahead > 0) + np.where(
        np.abs(ahead) < exact, np.abs(ahead), far.astype(int).clip(0, 2 * exact - 1)
    )
