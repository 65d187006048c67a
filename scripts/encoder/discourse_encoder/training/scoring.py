"""Scores a model's predictions against the gold."""

from collections import Counter
from collections.abc import Hashable

import numpy as np
import torch

from ..datasets import group_sequences, has_documents, has_pairs
from ..decisions import find_connective_spans
from ..decoding import DecodingOptions, decode_documents, decode_pairs, encode_sequences
from ..model.network import DiscourseModel
from ..schema import ARGUMENT_WINDOW, BEGIN_EXPLICIT, NO_TOKEN, Dataset, Document, Pair
from ..trees import get_coarse_relation, get_edu_bounds
from ..windows import WindowLayout

# Percentages by measure.
type Scores = dict[str, float]
# The sets that F1 compares, by measure. Positions are token indices.
type ScoredItems = dict[str, set[Hashable]]

GROUP_TOKEN_LIMIT = 32_000
VARIANT_DATASETS = "gum_dev", "cstn_dev"
VARIANTS: list[DecodingOptions] = [{"nest": "paragraphs"}, {"nest": "sentences"}, {"use_gold_units": True}]


def get_tree_items(document: Document) -> ScoredItems:
    bounds = get_edu_bounds(document).tolist()
    items: ScoredItems = {"boundaries": set(), "span": set(), "full": set()}
    for boundary, label in enumerate(document["labels"]):
        if label:
            span = bounds[document["first"][boundary]], bounds[document["end"][boundary]]
            nuclearity, relation = label[:2], get_coarse_relation(document["scheme"], label)
            items["boundaries"].add((bounds[boundary], relation))
            items["span"].add(span)
            items["full"].add((span, nuclearity, relation))
    return items


def find_explicit_spans(document: Document) -> list[tuple[int, int]]:
    tags = document["connective"]
    return [(start, end) for start, end in find_connective_spans(tags) if tags[start] == BEGIN_EXPLICIT]


def get_sense_items(document: Document) -> ScoredItems:
    starts = document["edu_starts"].tolist()
    arguments: set[Hashable] = set()
    for edu, token, window in document["arguments"]:
        if token != NO_TOKEN:
            roles = enumerate(window.tolist(), edu - ARGUMENT_WINDOW // 2)
            arguments.add((token, *((starts[index], role) for index, role in roles if role > 0)))
    return {
        "explicit": {(span, document["explicit_target"][span[0]]) for span in find_explicit_spans(document)},
        "nonexplicit": {
            (starts[edu], sense) for edu, sense in enumerate(document["nonexplicit_target"]) if sense
        },
        "arguments": arguments,
    }


def get_scored_items(document: Document) -> ScoredItems:
    items: ScoredItems = {}
    if "edu_starts" in document:
        items["units"] = set(document["edu_starts"].tolist())
    if "labels" in document:
        items |= get_tree_items(document)
    if "connective" in document:
        items["connectives"] = set(find_explicit_spans(document))
    if "nonexplicit_target" in document:
        items |= get_sense_items(document)
    return items


def score_documents(
    model: DiscourseModel, documents: list[Document], layout: WindowLayout, options: DecodingOptions
) -> Scores:
    """Micro-averaged F1 for each layer that `documents` have."""
    match_counts: Counter[str] = Counter()
    item_counts: Counter[str] = Counter()
    for group in group_sequences(documents, GROUP_TOKEN_LIMIT):
        results = decode_documents(model, group, encode_sequences(model, group, [], layout), options)
        for document, result in zip(group, results, strict=True):
            predicted = get_scored_items(result)
            for measure, expected in get_scored_items(document).items():
                match_counts[measure] += len(expected & predicted[measure])
                item_counts[measure] += len(expected) + len(predicted[measure])
    return {
        measure: round(200 * (match_counts[measure] / max(1, count)), 1)
        for measure, count in item_counts.items()
    }


def score_pairs(model: DiscourseModel, pairs: list[Pair], layout: WindowLayout) -> Scores:
    groups = group_sequences(pairs, GROUP_TOKEN_LIMIT)
    classes = (
        name for group in groups for name in decode_pairs(model, encode_sequences(model, [], group, layout))
    )
    accuracy = np.mean([name == pair["pair_class"] for name, pair in zip(classes, pairs, strict=True)])
    return {"accuracy": round(100 * float(accuracy), 1)}


def score_model(
    model: DiscourseModel, evaluation: dict[str, Dataset], layout: WindowLayout
) -> dict[str, Scores]:
    scores = {}
    # Compiled layers would be compiled again for evaluation mode.
    with torch.compiler.set_stance("force_eager"):
        for name, dataset in evaluation.items():
            if has_pairs(dataset):
                scores[name] = score_pairs(model, dataset, layout)
            elif has_documents(dataset):
                scores[name] = score_documents(model, dataset, layout, {})
                for options in VARIANTS if name in VARIANT_DATASETS else []:
                    scores[f"{name} {options}"] = score_documents(model, dataset, layout, options)
    return scores
