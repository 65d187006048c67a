"""Samples pairs, like the rows of DISRPT's .rels files, from a model-labelled document."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..schema import ARGUMENT_WINDOW, GUM, MAX_PAIR_GAP, NO_TOKEN, PDTB, Document, Inventories, Pair
from ..trees import get_edu_bounds
from ..windows import crop_pair

RST_RATE = 0.62
PDTB_DIRECTION_RATE = 0.6
WORDS_PER_TOKEN = 0.8
EXCLUDED_LABELS = "same-unit", "EntRel", "NoRel"


class SampledRelation(NamedTuple):
    units: list[list[int]]  # the EDUs of the earlier and of the later unit
    label: str
    task: int
    direction: int


def sample_rst_relation(document: Document, random: Generator) -> SampledRelation:
    boundary = int(random.integers(1, len(document["edu_starts"])))
    label = str(document["labels"][boundary])
    units = [[document["left_head"][boundary]], [document["right_head"][boundary]]]
    return SampledRelation(units, label, document["scheme"], 1 + label.startswith("SN"))


def sample_pdtb_relation(document: Document, inventories: Inventories, random: Generator) -> SampledRelation:
    edu, token, window = document["arguments"][random.integers(len(document["arguments"]))]
    units = sorted((np.flatnonzero(window == role) + edu - ARGUMENT_WINDOW // 2).tolist() for role in (1, 2))
    if token == NO_TOKEN:
        label = inventories["nonexplicit"][document["nonexplicit_target"][edu]]
    else:
        label = inventories["explicit_senses"][document["explicit_target"][token]]
    direction = 1 + ("Arg1-as" in label) if random.random() < PDTB_DIRECTION_RATE else 0
    return SampledRelation(units, label, PDTB, direction)


def extract_pair(document: Document, relation: SampledRelation) -> Pair:
    """The sentences that contain the units of `relation`."""
    bounds = get_edu_bounds(document)
    roles = np.zeros(len(document["ids"]), np.int8)
    for role, unit in enumerate(relation.units, 1):
        for edu in unit:
            roles[bounds[edu] : bounds[edu + 1]] = role
    sentence_numbers = np.cumsum(document["sentence"] | document["paragraph"])
    kept = np.flatnonzero(np.isin(sentence_numbers, sentence_numbers[roles > 0]))
    earlier, later = relation.units
    pair: Pair = {
        "ids": document["ids"][kept],
        "roles": roles[kept],
        "paragraph": np.concatenate([[1], np.diff(kept) > MAX_PAIR_GAP]).astype(np.int8),
        "scheme": GUM,
        "task": relation.task,
        "direction": relation.direction,
        "distance": int(WORDS_PER_TOKEN * max(0, bounds[later[0]] - bounds[earlier[-1] + 1])),
        "pair_target": 0,  # Distillation only checks that it is not IGNORE.
    }
    crop_pair(pair)
    return pair


def derive_pairs(
    document: Document, inventories: Inventories, random: Generator, count: int
) -> Iterator[Pair]:
    """At most `count` pairs. `document` needs two or more EDUs."""
    for _ in range(count):
        if random.random() < RST_RATE or not document["arguments"]:
            relation = sample_rst_relation(document, random)
        else:
            relation = sample_pdtb_relation(document, inventories, random)
        if all(relation.units) and not relation.label.endswith(EXCLUDED_LABELS):
            yield extract_pair(document, relation)
