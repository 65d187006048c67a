"""Builds the 8-bit ONNX graph of the encoder from ONNX Runtime's fused operators."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from ..model.encoder import WIDTH, Encoder, EncoderLayer

OPSET, IR_VERSION, CONTRIB_DOMAIN = 18, 10, "com.microsoft"
# Seven bits: the products of full 8-bit weights saturate on x86 processors without VNNI.
WEIGHT_LIMIT = 64
EMBEDDING_LIMIT = 31
OUTLIER_CHANNEL_COUNT = 16
# Token vectors leave the encoder as 8-bit multiples of this step, which is how the engine caches them.
VECTOR_STEP = 1 / 16

type InputRanges = dict[nn.Module, Tensor]


def quantize_rows(rows: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    scales = rows.abs().amax(1).clamp(min=1e-8) / limit
    return (rows / scales[:, None]).round().to(torch.int8), scales


def measure_input_ranges(encoder: Encoder, run_sample: Callable[[], object]) -> InputRanges:
    """The largest magnitude of each input channel of each linear layer while `run_sample` runs."""
    ranges: InputRanges = {}

    def record_range(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        magnitudes = inputs[0].flatten(0, -2).abs().amax(0)
        ranges[layer] = magnitudes.maximum(ranges.get(layer, magnitudes))

    hooks = [
        layer.register_forward_pre_hook(record_range)
        for layer in encoder.modules()
        if isinstance(layer, nn.Linear)
    ]
    run_sample()
    for hook in hooks:
        hook.remove()
    return ranges


class EncoderGraph:
    """Collects nodes and constants. Each `add_` method returns the name of the value that it computes."""

    def __init__(self, input_ranges: InputRanges) -> None:
        self.input_ranges = input_ranges
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add_constant(self, value: Tensor) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.array(value.detach().numpy(), order="C"), name))
        return name

    def add_node(self, operator: str, *inputs: str | Tensor, output: str = "", **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.add_constant(value) for value in inputs]
        output = output or f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def add_linear(self, states: str, layer: nn.Linear, outlier_count: int = 0) -> str:
        """
        All activations share one 8-bit scale. So part of each channel's range moves into the weights
        (SmoothQuant), and the `outlier_count` widest channels are multiplied in floating point.
        """
        ranges = self.input_ranges[layer]
        outliers = ranges.topk(outlier_count).indices
        smoothing = (ranges / layer.weight.abs().amax(0)).sqrt().clamp(min=1e-3)
        values, scales = quantize_rows(layer.weight * smoothing.index_fill(0, outliers, 0), WEIGHT_LIMIT)
        smoothed = self.add_node("Mul", states, (1 / smoothing).index_fill(0, outliers, 0))
        product = self.add_node(
            "DynamicQuantizeMatMul", smoothed, values.T, scales, "", layer.bias, domain=CONTRIB_DOMAIN
        )
        if not outlier_count:
            return product
        outlier_states = self.add_node("Gather", states, outliers, axis=-1)
        return self.add_node(
            "Add", product, self.add_node("MatMul", outlier_states, layer.weight[:, outliers].T)
        )

    def add_norm(self, states: str, residual: str, norm: nn.LayerNorm) -> str:
        return self.add_node(
            "LayerNormalization",
            self.add_node("Add", states, residual),
            norm.weight,
            norm.bias,
            epsilon=norm.eps,
        )

    def add_layer(self, states: str, layer: EncoderLayer) -> str:
        qkv = self.add_linear(states, layer.qkv)
        parts = [f"{qkv}_{name}" for name in ("query", "key", "value")]
        self.nodes.append(helper.make_node("Split", [qkv], parts, axis=-1, num_outputs=3))
        attended = self.add_node(
            "MultiHeadAttention", *parts, num_heads=layer.head_count, domain=CONTRIB_DOMAIN
        )
        states = self.add_norm(
            self.add_linear(attended, layer.attention_output), states, layer.attention_norm
        )
        hidden = self.add_node("Gelu", self.add_linear(states, layer.up), domain=CONTRIB_DOMAIN)
        return self.add_norm(
            self.add_linear(hidden, layer.down, OUTLIER_CHANNEL_COUNT), states, layer.output_norm
        )

    def add_embeddings(self, encoder: Encoder, word_embeddings: Tensor) -> str:
        values, scales = quantize_rows(word_embeddings, EMBEDDING_LIMIT)
        words = self.add_node("Cast", self.add_node("Gather", values, "ids"), to=TensorProto.FLOAT)
        states = self.add_node("Mul", words, self.add_node("Gather", scales[:, None], "ids"))
        for name in "roles", "breaks":
            states = self.add_node(
                "Add", states, self.add_node("Gather", getattr(encoder, name).weight, name)
            )
        positions = self.add_node(
            "Slice", encoder.positions.weight, torch.tensor([0]), self.add_node("Shape", "ids")
        )
        return self.add_node(
            "Unsqueeze", self.add_norm(states, positions, encoder.input_norm), torch.tensor([0])
        )


def build_encoder_graph(
    encoder: Encoder, word_embeddings: Tensor, input_ranges: InputRanges
) -> onnx.ModelProto:
    """One window a call: `ids`, `roles` and `breaks` give the 8-bit `vectors` of its tokens."""
    graph = EncoderGraph(input_ranges)
    states = graph.add_embeddings(encoder, word_embeddings)
    for layer in encoder.layers:
        states = graph.add_layer(states, cast("EncoderLayer", layer))
    projection, norm = cast("tuple[nn.Linear, nn.LayerNorm]", tuple(encoder.projection))
    states = graph.add_node("Squeeze", graph.add_linear(states, projection), torch.tensor([0]))
    states = graph.add_node("LayerNormalization", states, torch.ones(WIDTH), epsilon=norm.eps)
    graph.add_node(
        "QuantizeLinear",
        states,
        torch.tensor(VECTOR_STEP),
        torch.tensor(0, dtype=torch.int8),
        output="vectors",
    )
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT32, ["tokens"])
        for name in ("ids", "roles", "breaks")
    ]
    outputs = [helper.make_tensor_value_info("vectors", TensorProto.INT8, ["tokens", WIDTH])]
    opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid(CONTRIB_DOMAIN, 1)]
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=opsets,
        ir_version=IR_VERSION,
    )
