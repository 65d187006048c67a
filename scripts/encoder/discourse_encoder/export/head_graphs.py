"""Exports each head as an ONNX graph of its own, with the inputs and outputs that the engine uses."""

import tempfile
from collections.abc import Callable, Iterator

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from ..model.encoder import WIDTH
from ..model.heads import Heads
from .encoder_graph import OPSET, VECTOR_STEP

type Tensors = dict[str, Tensor]

SINGLE_VALUE_INPUTS = "scheme", "distance", "task"


def dequantize(vectors: Tensor) -> Tensor:
    return vectors.float() * VECTOR_STEP


def score_tokens(heads: Heads, vectors: Tensor, scheme: Tensor) -> Tensors:
    logits = heads.score_tokens(dequantize(vectors), scheme)
    return {
        "eduStarts": logits["unit"].softmax(-1)[:, 1],
        "sentenceStarts": logits["sentence"].softmax(-1)[:, 1],
        "connectiveTags": logits["connective"].softmax(-1),
        "explicitSenses": logits["explicit"].softmax(-1),
    }


def pool_edus(heads: Heads, vectors: Tensor, starts: Tensor, ends: Tensor) -> Tensors:
    return {"pooled": heads.pool_edus(dequantize(vectors), starts, ends)}


def encode_context(heads: Heads, pooled: Tensor, breaks: Tensor, scheme: Tensor) -> Tensors:
    edus = pooled + heads.edu_scheme(scheme) + heads.edu_paragraph(breaks)
    edus = heads.edu_norm(edus + 2 * heads.gru(edus[None])[0][0])
    return {
        "edus": edus,
        "projections": torch.cat(heads.project_splits(edus)),
        "nonExplicitSenses": heads.score_nonexplicit(edus).softmax(-1),
    }


def score_splits(
    heads: Heads, projections: Tensor, firsts: Tensor, boundaries: Tensor, ends: Tensor
) -> Tensors:
    # `projections` stacks four tables with a row for each EDU, and four prefix sums with one more.
    edu_count = (projections.shape[0] - 4) // 8
    offsets = [index * edu_count + max(0, index - 4) for index in range(8)]

    def get_rows(table: int, rows: Tensor) -> Tensor:
        return projections.index_select(0, rows + offsets[table])

    return {"scores": heads.score_candidates(get_rows, firsts, boundaries, ends)}


def score_relations(
    heads: Heads, edus: Tensor, firsts: Tensor, boundaries: Tensor, ends: Tensor, scheme: Tensor
) -> Tensors:
    logits, _ = heads.score_relations(edus, (firsts, boundaries, ends), scheme.expand(edus.shape[0]))
    return {"relations": logits.softmax(-1)}


def score_arguments(heads: Heads, edus: Tensor, anchors: Tensor, connectives: Tensor) -> Tensors:
    return {"roles": heads.score_arguments(edus, anchors, dequantize(connectives)).softmax(-1)}


def score_pair(heads: Heads, vectors: Tensor, counts: Tensor, distance: Tensor, task: Tensor) -> Tensors:
    return {"labels": heads.score_pair_units(dequantize(vectors), counts, distance, task).softmax(-1)}


class HeadModule(nn.Module):
    """Takes 32-bit indices, since JavaScript's 64-bit arrays hold BigInts."""

    def __init__(self, heads: Heads, compute: Callable[..., Tensors]) -> None:
        super().__init__()
        self.heads, self.compute = heads, compute

    def forward(self, *inputs: Tensor) -> Tensors:
        return self.compute(
            self.heads, *(tensor.long() if tensor.dtype == torch.int32 else tensor for tensor in inputs)
        )


def store_in_half_precision(model: onnx.ModelProto) -> onnx.ModelProto:
    """The checkpoint has 16-bit weights, so this loses nothing. The runtime casts them once, on loading."""
    for constant in model.graph.initializer:
        if constant.data_type == TensorProto.FLOAT and np.prod(constant.dims) > WIDTH:
            name = constant.name
            constant.CopyFrom(
                numpy_helper.from_array(numpy_helper.to_array(constant).astype(np.float16), f"{name}.half")
            )
            model.graph.node.insert(
                0, helper.make_node("Cast", [constant.name], [name], to=TensorProto.FLOAT)
            )
    return model


def create_indices(*values: int) -> Tensor:
    return torch.tensor(values, dtype=torch.int32)


def trace_graph(module: HeadModule, inputs: Tensors) -> onnx.ModelProto:
    """The first axis of every input and output is dynamic, except in `SINGLE_VALUE_INPUTS`."""
    output_names = list(module(*inputs.values()))
    dynamic_names = [name for name in [*inputs, *output_names] if name not in SINGLE_VALUE_INPUTS]
    with tempfile.TemporaryDirectory() as directory:
        path = f"{directory}/head.onnx"
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            output_names=output_names,
            dynamic_axes={name: {0: f"{name}_count"} for name in dynamic_names},
            opset_version=OPSET,
            dynamo=False,
        )
        return onnx.load(path)


def build_head_graphs(heads: Heads) -> Iterator[tuple[str, onnx.ModelProto]]:
    """Each graph's name and content. The example inputs give only the names and types."""
    vectors, edus, zero = torch.zeros(11, WIDTH, dtype=torch.int8), torch.zeros(5, WIDTH), create_indices(0)
    spans = {
        "firsts": create_indices(0, 0, 2),
        "boundaries": create_indices(2, 1, 3),
        "ends": create_indices(5, 2, 5),
    }
    graphs: dict[str, tuple[Callable[..., Tensors], Tensors]] = {
        "tokens": (score_tokens, {"vectors": vectors, "scheme": zero}),
        "pooling": (
            pool_edus,
            {"vectors": vectors, "starts": create_indices(0, 4), "ends": create_indices(4, 11)},
        ),
        "context": (
            encode_context,
            {"pooled": edus, "breaks": create_indices(1, 0, 0, 1, 0), "scheme": zero},
        ),
        "splits": (score_splits, {"projections": torch.cat(heads.project_splits(edus)), **spans}),
        "relations": (score_relations, {"edus": edus, **spans, "scheme": zero}),
        "arguments": (
            score_arguments,
            {"edus": edus, "anchors": create_indices(1, 3), "connectives": vectors[:2]},
        ),
        "pair": (
            score_pair,
            {"vectors": vectors, "counts": create_indices(4, 7), "distance": zero, "task": zero},
        ),
    }
    for name, (compute, inputs) in graphs.items():
        yield name, store_in_half_precision(trace_graph(HeadModule(heads, compute).eval(), inputs))
