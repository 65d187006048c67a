"""Builds a training batch: the model's inputs, the spans and anchors to score, and each head's targets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ..batching import Batch, index_edus, pack_sequences, select_segmented
from ..schema import ARGUMENT_WINDOW, IGNORE, MASK_TOKEN, NO_TOKEN, Document, IntArray, Pair
from ..windows import WindowLayout


@dataclass(frozen=True)
class Examples:
    documents: list[Document]
    pairs: list[Pair]


def sample_items[Item](random: Generator, items: Sequence[Item], count: int) -> list[Item]:
    """With replacement."""
    return [items[index] for index in random.integers(len(items), size=count).tolist()]


def sample_spans(document: Document, random: Generator) -> IntArray:
    """
    Rows of first EDUs, boundaries and ends: the gold spans, and as many perturbed ones.
    A perturbed span splits at the boundary that is highest in the gold tree (a dynamic oracle).
    """
    edu_count = len(document["edu_starts"])
    sizes, boundaries = document["end"] - document["first"], np.arange(1, edu_count)
    gold_firsts, gold_ends = document["first"][1:], document["end"][1:]

    def sample_shifts() -> IntArray:
        return np.round(random.normal(0, 1 + sizes[1:] / 3)).astype(np.int64)

    firsts = np.clip(gold_firsts + sample_shifts(), 0, boundaries - 1)
    ends = np.clip(gold_ends + sample_shifts(), boundaries + 1, edu_count)
    splits = [first + 1 + sizes[first + 1 : end].argmax() for first, end in zip(firsts, ends, strict=True)]
    gold, perturbed = (
        np.stack([gold_firsts, boundaries, gold_ends]),
        np.stack([firsts, np.array(splits), ends]),
    )
    return np.concatenate([gold, perturbed], 1).astype(np.int64)


def get_token_targets(documents: list[Document], offsets: IntArray) -> dict[str, IntArray]:
    names = "unit", "sentence", "connective", "explicit"
    targets: dict[str, IntArray] = {name: np.full(offsets[-1], IGNORE, np.int8) for name in names}
    for index, document in enumerate(documents):
        tokens = slice(offsets[index], offsets[index + 1])
        if "edu_starts" in document:
            targets["unit"][tokens] = 0
            targets["unit"][tokens][document["edu_starts"]] = 1
        targets["sentence"][tokens] = document.get("sentence", IGNORE)
        targets["connective"][tokens] = document.get("connective", IGNORE)
        targets["explicit"][tokens] = document.get("explicit_target", IGNORE)
    return targets


def sample_tree_targets(documents: list[Document], random: Generator) -> tuple[IntArray, dict[str, IntArray]]:
    """Returns the batch's `spans`, and the targets for them."""
    spans, heads, relations = [], [], []
    edu_offset = 0
    for document in documents:
        document_spans = sample_spans(document, random)
        boundaries = document_spans[1]
        head_edus = np.stack([document["left_head"][boundaries], document["right_head"][boundaries]])
        is_inside_child = (head_edus >= document_spans[:2]) & (head_edus < document_spans[1:])
        spans.append(document_spans + edu_offset)
        heads.append(np.where(is_inside_child, head_edus + edu_offset, IGNORE))
        relations.append(document["relation"][boundaries])
        edu_offset += len(document["edu_starts"])
    batch_spans = np.concatenate(spans, 1)
    return batch_spans, {
        "split": batch_spans[1] - batch_spans[0] - 1,
        "relation": np.concatenate(relations),
        "head": np.concatenate(heads, 1).reshape(-1),
    }


def get_sense_targets(segmented: list[tuple[Document, int]]) -> tuple[IntArray, dict[str, IntArray]]:
    """Returns the batch's `anchors`, and the targets of the non-explicit sense and argument heads."""
    anchors, windows, senses = [], [], []
    edu_offset = 0
    for document, token_offset in segmented:
        edu_count = len(document["edu_starts"])
        document_senses = document.get("nonexplicit_target", np.full(edu_count, IGNORE))
        senses.append(np.concatenate([[IGNORE], document_senses[1:]]))
        for edu, token, window in document.get("arguments", []):
            anchors.append((edu + edu_offset, NO_TOKEN if token == NO_TOKEN else token + token_offset))
            windows.append(window)
        edu_offset += edu_count
    if not anchors:  # The argument head needs a row.
        anchors, windows = [(0, NO_TOKEN)], [np.full(ARGUMENT_WINDOW, IGNORE)]
    return np.array(anchors).T, {"nonexplicit": np.concatenate(senses), "argument": np.concatenate(windows)}


def create_training_batch(
    examples: Examples, layout: WindowLayout, random: Generator, mask_rate: float
) -> Batch[IntArray]:
    """`mask_rate` is the probability that a token is replaced by the mask token."""
    documents, pairs = examples.documents, examples.pairs
    ids = np.concatenate([sequence["ids"] for sequence in (*documents, *pairs)])
    batch = pack_sequences(
        documents, pairs, layout, np.where(random.random(len(ids)) < mask_rate, MASK_TOKEN, ids)
    )
    offsets = batch["offsets"]
    segmented = select_segmented(documents, offsets)
    batch["spans"], tree_targets = sample_tree_targets([document for document, _ in segmented], random)
    batch["anchors"], sense_targets = get_sense_targets(segmented)
    pair_targets = {"pair": np.array([pair["pair_target"] for pair in pairs])}
    batch["targets"] = get_token_targets(documents, offsets) | tree_targets | sense_targets | pair_targets
    return batch | index_edus(documents, offsets)
