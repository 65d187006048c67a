"""Greedy decoding of a batch of documents or pairs with the PyTorch model."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypedDict

import numpy as np
import torch
from torch import Tensor

from .batching import Batch, index_edus, pack_sequences
from .decisions import (
    LEVEL_BONUS,
    find_edu_starts,
    get_boundary_levels,
    get_connective_flags,
    get_group_matrix,
    select_nonexplicit,
    select_relations,
)
from .model.features import get_connective_vectors
from .model.heads import Heads
from .model.network import DiscourseModel, move_batch
from .schema import ARGUMENT_WINDOW, IGNORE, NO_TOKEN, Document, IntArray, Pair
from .trees import TreeNode, assign_tree
from .windows import WindowLayout


class DecodingOptions(TypedDict, total=False):
    nest: Literal["paragraphs", "sentences"]  # keep each of these in one subtree
    use_gold_units: bool


class Encoding(NamedTuple):
    batch: Batch[Tensor]
    vectors: Tensor


@torch.no_grad()
def encode_sequences(
    model: DiscourseModel, documents: Sequence[Document], pairs: Sequence[Pair], layout: WindowLayout
) -> Encoding:
    """Returns without waiting for the GPU."""
    batch = move_batch(pack_sequences(documents, pairs, layout), model.device)
    return Encoding(batch, model.encode_tokens(batch))


@torch.no_grad()
def decode_pairs(model: DiscourseModel, encoding: Encoding) -> list[str]:
    """Returns DISRPT classes."""
    probabilities = model.heads.score_pairs(encoding.vectors, encoding.batch).softmax(-1).cpu().numpy()
    class_matrix, classes = get_group_matrix(model.inventories["pair_classes"])
    return [classes[index] for index in (probabilities @ class_matrix).argmax(-1)]


@torch.no_grad()
def decode_documents(
    model: DiscourseModel, documents: Sequence[Document], encoding: Encoding, options: DecodingOptions
) -> list[Document]:
    """Returns copies of `documents` with predicted annotations only."""
    results = tag_tokens(model.heads, documents, encoding)
    if options.get("use_gold_units"):
        for result, document in zip(results, documents, strict=True):
            result["edu_starts"] = document["edu_starts"]
    batch = encoding.batch | move_batch(index_edus(results, encoding.batch["offsets"].numpy()), model.device)
    edus = model.heads.encode_edus(encoding.vectors, batch)
    levels = torch.as_tensor(get_nesting_levels(results, options), device=model.device)
    add_trees(model, results, batch, edus, split_spans(model.heads, edus, batch["edu_counts"], levels))
    add_nonexplicit_senses(model.heads, results, edus)
    add_arguments(model.heads, results, Encoding(batch, encoding.vectors), edus)
    return results


def tag_tokens(heads: Heads, documents: Sequence[Document], encoding: Encoding) -> list[Document]:
    logits = heads.score_tokens(encoding.vectors, encoding.batch["token_scheme"])
    batch_tags = {name: scores.argmax(-1).to(torch.int8).cpu().numpy() for name, scores in logits.items()}
    offsets = encoding.batch["offsets"].tolist()
    results: list[Document] = []
    for index, document in enumerate(documents):
        tags = {name: values[offsets[index] : offsets[index + 1]] for name, values in batch_tags.items()}
        senses = np.where(get_connective_flags(tags["connective"]), tags["explicit"], IGNORE)
        results.append(
            {
                "ids": document["ids"],
                "paragraph": document["paragraph"],
                "scheme": document["scheme"],
                "edu_starts": find_edu_starts(tags["unit"], document["paragraph"]),
                "sentence": tags["sentence"],
                "connective": tags["connective"],
                "explicit_target": senses.astype(np.int8),
            }
        )
    return results


def get_nesting_levels(results: list[Document], options: DecodingOptions) -> IntArray:
    """The level of the boundary before each EDU of the batch."""
    paragraph_flags = np.concatenate([result["paragraph"][result["edu_starts"]] for result in results])
    sentence_flags = np.concatenate([result["sentence"][result["edu_starts"]] for result in results])
    match options.get("nest"):
        case "sentences":
            return get_boundary_levels(paragraph_flags, sentence_flags)
        case "paragraphs":
            return paragraph_flags
        case None:
            return np.zeros_like(paragraph_flags)


def split_spans(heads: Heads, edus: Tensor, edu_counts: Tensor, levels: Tensor) -> Tensor:
    """Top-down, all spans of one depth at a time. Returns (first, boundary, end) rows, sorted by boundary."""
    end = edu_counts.cumsum(0).to(edus.device)
    first = end - edu_counts.to(edus.device)
    projections, nodes = heads.project_splits(edus), [end.new_zeros(3, 0)]
    while (is_open := end - first > 1).any():
        first, end = first[is_open], end[is_open]
        scores = heads.score_splits(projections, first, end)
        candidates = first[:, None] + 1 + torch.arange(scores.shape[1], device=edus.device)
        boundary = first + 1 + (scores + LEVEL_BONUS * levels[candidates.clamp(max=len(edus) - 1)]).argmax(-1)
        nodes.append(torch.stack([first, boundary, end]))
        first, end = torch.cat([first, boundary]), torch.cat([boundary, end])
    spans = torch.cat(nodes, 1)
    return spans[:, spans[1].argsort()]


def get_edu_offsets(results: list[Document]) -> list[int]:
    return [0, *np.cumsum([len(result["edu_starts"]) for result in results]).tolist()]


def add_trees(
    model: DiscourseModel, results: list[Document], batch: Batch[Tensor], edus: Tensor, spans: Tensor
) -> None:
    logits, _ = model.heads.score_relations(edus, spans, batch["edu_scheme"])
    relations, _ = select_relations(logits.softmax(-1).cpu().numpy(), model.inventories)
    span_rows, edu_offsets = spans.T.cpu().numpy(), get_edu_offsets(results)
    for index, result in enumerate(results):
        # Each document has one span fewer than EDUs.
        rows = slice(edu_offsets[index] - index, edu_offsets[index + 1] - index - 1)
        local_spans = (span_rows[rows] - edu_offsets[index]).tolist()
        nodes = [
            TreeNode(first, boundary, end, model.inventories["relations"][relation][1])
            for (first, boundary, end), relation in zip(local_spans, relations[rows], strict=True)
        ]
        assign_tree(result, result["edu_starts"], nodes)
        result["relation"] = np.concatenate([[IGNORE], relations[rows]])


def add_nonexplicit_senses(heads: Heads, results: list[Document], edus: Tensor) -> None:
    senses = select_nonexplicit(heads.score_nonexplicit(edus).softmax(-1).cpu().numpy())
    for result, document_senses in zip(
        results, np.split(senses, get_edu_offsets(results)[1:-1]), strict=True
    ):
        result["nonexplicit_target"] = np.concatenate([[0], document_senses[1:]]).astype(np.int8)


def find_anchors(document: Document) -> list[tuple[int, int]]:
    """The anchor EDU and connective token of each relation: those with a connective first."""
    tokens = np.flatnonzero(get_connective_flags(document["connective"]))
    token_edus = np.searchsorted(document["edu_starts"], tokens, "right") - 1
    nonexplicit = [(edu, NO_TOKEN) for edu in np.flatnonzero(document["nonexplicit_target"]).tolist()]
    return [*zip(token_edus.tolist(), tokens.tolist(), strict=True), *nonexplicit]


def add_arguments(heads: Heads, results: list[Document], encoding: Encoding, edus: Tensor) -> None:
    anchors = [find_anchors(result) for result in results]
    token_offsets, edu_offsets = encoding.batch["offsets"].tolist(), get_edu_offsets(results)
    batch_anchors = [
        (edu_offsets[index] + edu, NO_TOKEN if token == NO_TOKEN else token_offsets[index] + token)
        for index, document_anchors in enumerate(anchors)
        for edu, token in document_anchors
    ]
    anchor_edus, tokens = torch.tensor(batch_anchors, dtype=torch.long, device=edus.device).reshape(-1, 2).T
    logits = heads.score_arguments(edus, anchor_edus, get_connective_vectors(encoding.vectors, tokens))
    windows = iter(logits.argmax(-1).to(torch.int8).cpu().numpy())
    for result, document_anchors in zip(results, anchors, strict=True):
        result["arguments"] = [(edu, token, next(windows)) for edu, token in document_anchors]
        for edu, _, window in result["arguments"]:
            window[: max(0, ARGUMENT_WINDOW // 2 - edu)] = IGNORE
            window[ARGUMENT_WINDOW // 2 + len(result["edu_starts"]) - edu :] = IGNORE
