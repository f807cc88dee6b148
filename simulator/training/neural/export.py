"""Writing the tagger as an int8 ONNX graph of onnxruntime's fused operators, which loads with no optimising."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, external_data_helper, helper, numpy_helper

# Seven bits, because processors without VNNI saturate on eight.
_WEIGHT_LEVELS, _EMBEDDING_LEVELS = 63, 127
_FUSED = "com.microsoft"
_SMALL_TENSOR, _FILE_BYTES = 1024, 45_000_000


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Adds an operator. Each input is an earlier result's name, or an array or tensor to store."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        result = attributes.pop("result", f"{kind}{len(self.nodes)}")
        self.nodes.append(helper.make_node(kind, names, [result], **attributes))
        return str(result)

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(_array(value)), name))
        return name

    def linear(self, source: str, layer: Any) -> str:
        weights, scales = _quantise(_array(layer.weight), _WEIGHT_LEVELS)
        return self.op("DynamicQuantizeMatMul", source, weights.T, scales[:, 0], "", layer.bias, domain=_FUSED)

    def exact_linear(self, source: str, layer: Any, result: str) -> str:
        return self.op("Add", self.op("MatMul", source, _array(layer.weight).T), layer.bias, result=result)

    def add_and_normalise(self, left: str, right: str, norm: Any) -> str:
        return self.op("SkipLayerNormalization", left, right, norm.weight, norm.bias, epsilon=norm.eps, domain=_FUSED)


def export(tagger: Any, path: Path) -> None:
    """The graph takes one window of `ids` and `segments`, and gives the logits `tokens` and `turn`."""
    graph = _Graph()
    states = _embed(graph, tagger)
    for layer in (*tagger.frozen, *tagger.tuned):
        if layer is tagger.tuned[0]:
            states = graph.op("Add", states, graph.op("Gather", tagger.sides.weight, "segments"))
        attention, output = layer.attention.self, layer.attention.output
        projections = [graph.linear(states, part) for part in (attention.query, attention.key, attention.value)]
        heads = graph.op("MultiHeadAttention", *projections, num_heads=attention.num_attention_heads, domain=_FUSED)
        states = graph.add_and_normalise(graph.linear(heads, output.dense), states, output.LayerNorm)
        hidden = graph.op("Gelu", graph.linear(states, layer.intermediate.dense), domain=_FUSED)
        states = graph.add_and_normalise(graph.linear(hidden, layer.output.dense), states, layer.output.LayerNorm)
    graph.exact_linear(states, tagger.token_head, "tokens")

    customer = graph.op("Cast", "segments", to=TensorProto.FLOAT)
    mean = graph.op("MatMul", graph.op("Div", customer, graph.op("ReduceSum", customer)), states)
    turn = graph.op("Concat", graph.op("Gather", states, np.array([0]), axis=1), mean, axis=-1)
    graph.exact_linear(graph.op("Flatten", turn), tagger.turn_head, "turn")

    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "length"]) for name in ("ids", "segments")]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in ("tokens", "turn")]
    operator_sets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    body = helper.make_graph(graph.nodes, "tagger", inputs, outputs, graph.constants)
    _save(helper.make_model(body, opset_imports=operator_sets, ir_version=9), path)


def _save(model: Any, path: Path) -> None:
    """Weights in files of their own are mapped and not copied. There are several, as git hosts refuse large ones."""
    # onnx would append to an old file.
    for old in path.parent.glob(f"{path.stem}-*.data"):
        old.unlink()
    written = 0
    for tensor in model.graph.initializer:
        if len(tensor.raw_data) > _SMALL_TENSOR:
            external_data_helper.set_external_data(tensor, f"{path.stem}-{written // _FILE_BYTES + 1}.data")
            written += len(tensor.raw_data)
    onnx.save(model, path)
    # onnx makes them private, which would stop a model from being shared.
    for weights in path.parent.glob(f"{path.stem}-*.data"):
        weights.chmod(path.stat().st_mode)


def _embed(graph: _Graph, tagger: Any) -> str:
    rows, scales = _quantise(_array(tagger.words), _EMBEDDING_LEVELS)
    words = graph.op("Cast", graph.op("Gather", rows, "ids"), to=TensorProto.FLOAT)
    words = graph.op("Mul", words, graph.op("Gather", scales, "ids"))
    length = graph.op("Shape", "ids", start=1)
    positions = graph.op("Slice", tagger.positions[None], np.array([0]), length, np.array([1]))
    return graph.add_and_normalise(words, positions, tagger.norm)


def _array(value: Any) -> NDArray[Any]:
    return value if isinstance(value, np.ndarray) else value.detach().numpy()


def _quantise(matrix: NDArray[np.float32], levels: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.abs(matrix).max(axis=1, keepdims=True).clip(1e-8) / levels
    return np.round(matrix / scales).astype(np.int8), scales.astype(np.float32)
