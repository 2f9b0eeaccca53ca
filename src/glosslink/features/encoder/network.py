"""A BERT sentence encoder as an ONNX graph, with its weights quantised to bytes.

Each token is quantised by its own scale, so a text's vector does not depend on its batch.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

from glosslink.base.arrays import Array

FUSED = "com.microsoft"  # ONNX Runtime's own operators
MAX_WEIGHT = 63  # more could overflow the 16-bit sums of processors without VNNI


def build(config: Path, weights: Path) -> bytes:
    """The graph takes `tokens` in shape (texts, length), and gives each text's unit vector: the
    mean of its last hidden states."""
    shape = json.loads(config.read_bytes())
    if (kind := (shape["model_type"], shape["hidden_act"])) != ("bert", "gelu"):
        raise ValueError(f"it is {' with '.join(kind)}")
    with safe_open(weights, "numpy") as tensors:
        graph = _Graph(tensors, shape)
        states = graph.embed("tokens")
        for layer in range(shape["num_hidden_layers"]):
            states = graph.layer(states, f"encoder.layer.{layer}")
    mean = graph.add("ReduceMean", states, np.array([1]), keepdims=0)
    unit = graph.add("LpNormalization", mean)
    network = helper.make_graph(
        graph.nodes,
        "encoder",
        [helper.make_tensor_value_info("tokens", TensorProto.INT64, ["texts", "length"])],
        [helper.make_tensor_value_info(unit, TensorProto.FLOAT, ["texts", shape["hidden_size"]])],
        graph.constants,
    )
    operators = [helper.make_opsetid("", 18), helper.make_opsetid(FUSED, 1)]
    return helper.make_model(network, opset_imports=operators, ir_version=9).SerializeToString()


class _Graph:
    """An ONNX graph under construction. Its methods take and return the names of tensors."""

    def __init__(self, tensors: Any, shape: dict[str, Any]) -> None:
        self.tensors, self.heads = tensors, shape["num_attention_heads"]
        self.epsilon = shape["layer_norm_eps"]
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: Any, **options: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **options))
        return output

    def embed(self, tokens: str) -> str:
        table, scales = _quantised(self._tensor("embeddings.word_embeddings.weight"), 127)
        words = self.add("Cast", self.add("Gather", table, tokens), to=TensorProto.FLOAT)
        words = self.add("Mul", words, self.add("Gather", scales[:, None], tokens))
        places = self._tensor("embeddings.position_embeddings.weight")
        places += self._tensor("embeddings.token_type_embeddings.weight")[0]
        used = self.add("Slice", places, np.array([0]), self.add("Shape", tokens, start=1))
        return self._normalised(words, used, "embeddings")

    def layer(self, states: str, name: str) -> str:
        parts = [self._parameters(f"{name}.attention.self.{p}") for p in ("query", "key", "value")]
        products = self._products(states, *(weight for weight, _ in parts))
        biases = np.hstack([bias for _, bias in parts])
        seen = self.add("MultiHeadAttention", *products, biases, domain=FUSED, num_heads=self.heads)
        states = self._output(seen, states, f"{name}.attention.output")
        weight, bias = self._parameters(f"{name}.intermediate.dense")
        wide = self.add("FastGelu", *self._products(states, weight), bias, domain=FUSED)
        return self._output(wide, states, f"{name}.output")

    def _output(self, values: str, states: str, name: str) -> str:
        weight, bias = self._parameters(f"{name}.dense")
        return self._normalised(
            self.add("Add", *self._products(values, weight), bias), states, name
        )

    def _normalised(self, one: str, other: str, name: str) -> str:
        total, norm = self.add("Add", one, other), self._parameters(f"{name}.LayerNorm")
        return self.add("LayerNormalization", total, *norm, epsilon=self.epsilon)

    def _products(self, values: str, *weights: Array) -> list[str]:
        peak = self.add("ReduceMax", self.add("Abs", values), np.array([-1]))
        step, zero = np.float32(1 / 127), np.uint8(128)
        small = self.add("QuantizeLinear", self.add("Div", values, peak), step, zero)
        products = (
            self.add("MatMulIntegerToFloat", small, table.T, step, scales, zero, domain=FUSED)
            for table, scales in (_quantised(weight, MAX_WEIGHT) for weight in weights)
        )
        return [self.add("Mul", product, peak) for product in products]

    def _parameters(self, name: str) -> tuple[Array, Array]:
        return self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")

    def _tensor(self, name: str) -> Array:
        return self.tensors.get_tensor(name).astype(np.float32, copy=False)

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name


def _quantised(rows: Array, most: int) -> tuple[Array, Array]:
    """Integers of at most this size, and a scale for each row. It overwrites `rows`."""
    scales = np.maximum(rows.max(axis=1), -rows.min(axis=1)).clip(1e-12) / most
    rows /= scales[:, None]
    return rows.round(out=rows).astype(np.int8), scales
