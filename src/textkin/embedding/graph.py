"""A BERT-like network as an ONNX graph, from the tokens' first states to their last.

All rows of a batch have one length, so there is no padding and no mask.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from textkin.core.arrays import Array
from textkin.embedding.card import Card
from textkin.embedding.kinds import KINDS

STATES, BIAS = "states", "bias"  # the inputs
_ONNX_RUNTIME = "com.microsoft"
_LARGEST_STATE, _ZERO = 127, np.uint8(128)
_LARGEST_WEIGHT = 63  # without VNNI, x86 adds pairs of products in 16 bits, which 127 could overflow


def build_graph(card: Card, weight: Callable[[str], Array], is_quantized: bool, has_bias: bool) -> bytes:
    graph = _Graph(card, weight, is_quantized, has_bias)
    states, layers = graph.normalized(STATES, "embeddings.LayerNorm"), card.config["num_hidden_layers"]
    for number in range(layers):
        states = graph.layer(states, number, first_alone=card.pooling == "cls" and number == layers - 1)
    shapes = {STATES: ["texts", "tokens", card.config["hidden_size"]]}
    shapes |= {BIAS: ["heads", "tokens", "tokens"]} if has_bias else {}
    inputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in shapes.items()]
    output = helper.make_tensor_value_info(states, TensorProto.FLOAT, None)
    whole = helper.make_graph(graph.nodes, "encoder", inputs, [output], graph.constants)
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(_ONNX_RUNTIME, 1)]
    return helper.make_model(whole, opset_imports=operators, ir_version=9).SerializeToString()


class _Graph:
    """Each step takes and gives the name of a tensor."""

    def __init__(self, card: Card, weight: Callable[[str], Array], is_quantized: bool, has_bias: bool) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._config, self._kind, self._weight = card.config, KINDS[card.config["model_type"]], weight
        self._is_quantized, self._has_bias = is_quantized, has_bias
        self._as_bytes = cache(self._quantized)  # query, key and value share theirs

    def layer(self, states: str, number: int, first_alone: bool) -> str:
        """`first_alone` spares the work for tokens whose last state nobody reads."""
        kind, layer = self._kind, self._kind.layer.format(number)
        keys, values = (self._linear(states, layer + name) for name in kind.projections[1:])
        states = self._first_token(states) if first_alone else states
        attended = self._attention(self._linear(states, layer + kind.projections[0]), keys, values, first_alone)
        states = self._node("Add", states, self._linear(attended, layer + kind.attended))
        states = self.normalized(states, layer + kind.attended_norm)
        wide = self._node("Gelu", self._linear(states, layer + kind.widened), domain=_ONNX_RUNTIME)
        states = self._node("Add", states, self._linear(wide, layer + kind.narrowed))
        return self.normalized(states, layer + kind.narrowed_norm)

    def normalized(self, states: str, name: str) -> str:
        scale, shift = self._weight(f"{name}.weight"), self._weight(f"{name}.bias")
        epsilon = float(self._config.get("layer_norm_eps", 1e-12))
        return self._node("LayerNormalization", states, scale, shift, epsilon=epsilon)

    def _attention(self, queries: str, keys: str, values: str, first_alone: bool) -> str:
        heads, width = self._config["num_attention_heads"], self._config["hidden_size"]

        def by_head(states: str, order: list[int]) -> str:
            parted = self._node("Reshape", states, np.array([0, 0, heads, width // heads], np.int64))
            return self._node("Transpose", parted, perm=order)

        scores = self._node("MatMul", by_head(queries, [0, 2, 1, 3]), by_head(keys, [0, 2, 3, 1]))
        scores = self._node("Mul", scores, np.float32((width // heads) ** -0.5))
        if self._has_bias:
            scores = self._node("Add", scores, self._first_token(BIAS) if first_alone else BIAS)
        mixed = self._node("MatMul", self._node("Softmax", scores, axis=-1), by_head(values, [0, 2, 1, 3]))
        mixed = self._node("Transpose", mixed, perm=[0, 2, 1, 3])
        return self._node("Reshape", mixed, np.array([0, 0, width], np.int64))

    def _linear(self, states: str, name: str) -> str:
        matrix = self._weight(f"{name}.weight").T
        if self._is_quantized:
            steps = np.maximum(np.abs(matrix).max(axis=0), 1e-20) / _LARGEST_WEIGHT
            whole, own_steps = self._as_bytes(states)
            factors = whole, np.rint(matrix / steps).astype(np.int8), np.float32(1), steps, _ZERO
            product = self._node("Mul", self._node("MatMulIntegerToFloat", *factors, domain=_ONNX_RUNTIME), own_steps)
        else:
            product = self._node("MatMul", states, matrix)
        return self._node("Add", product, self._weight(f"{name}.bias"))

    def _quantized(self, states: str) -> tuple[str, str]:
        """Bytes, and each token's own step. One step for a batch would make a text's vector depend on the others."""
        largest = self._node("ReduceMax", self._node("Abs", states), axes=[-1])
        steps = self._node("Mul", self._node("Max", largest, np.float32(1e-9)), np.float32(1 / _LARGEST_STATE))
        return self._node("QuantizeLinear", self._node("Div", states, steps), np.float32(1), _ZERO), steps

    def _first_token(self, states: str) -> str:
        start, end, axis = (np.array([value], np.int64) for value in (0, 1, 1))
        return self._node("Slice", states, start, end, axis)

    def _node(
        self, operator: str, *inputs: str | Array | np.generic, domain: str = "", **attributes: float | list[int]
    ) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        node = helper.make_node(operator, names, [f"node {len(self.nodes)}"], domain=domain)
        node.attribute.extend(helper.make_attribute(name, value) for name, value in attributes.items())
        self.nodes.append(node)
        return str(node.output[0])

    def _constant(self, values: Array | np.generic) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(values), f"constant {len(self.constants)}"))
        return str(self.constants[-1].name)
