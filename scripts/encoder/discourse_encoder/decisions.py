"""The rules that turn the heads' outputs into labels. Training and the reference analysis share them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .schema import BEGIN_ALTLEX, BEGIN_EXPLICIT, FloatArray, IntArray, Inventories
from .trees import get_coarse_relation

# Added to a split's score for each boundary level. It exceeds any difference between scores.
LEVEL_BONUS = 1000.0


def get_group_matrix[Key: (str, tuple[int, str])](keys: Sequence[Key]) -> tuple[FloatArray, list[Key]]:
    """A 0/1 matrix with a row for each item of `keys` and a column for each distinct key; and those keys."""
    groups = sorted(set(keys))
    return np.array([[key == group for group in groups] for key in keys], np.float32), groups


def get_coarse_matrix(inventories: Inventories) -> FloatArray:
    """Sums the probabilities of relation labels into those of coarse relations."""
    keys = [(scheme, get_coarse_relation(scheme, label)) for scheme, label in inventories["relations"]]
    return get_group_matrix(keys)[0]


def find_edu_starts(edu_flags: IntArray, paragraph_flags: IntArray) -> IntArray:
    """The first token and each paragraph also start an EDU."""
    return np.union1d([0], np.flatnonzero(edu_flags | paragraph_flags))


def get_boundary_levels(paragraph_flags: IntArray, sentence_flags: IntArray) -> IntArray:
    """2 between paragraphs, 1 between sentences, otherwise 0. A span splits at its highest level."""
    return np.where(paragraph_flags, 2, sentence_flags)


def select_relations(probabilities: FloatArray, inventories: Inventories) -> tuple[IntArray, FloatArray]:
    """The likeliest label of the likeliest coarse relation, and that coarse relation's probability."""
    coarse_matrix = get_coarse_matrix(inventories)
    coarse_probabilities = probabilities @ coarse_matrix
    is_member = coarse_matrix.T[coarse_probabilities.argmax(-1)]
    return (probabilities * is_member).argmax(-1), coarse_probabilities.max(-1)


def select_nonexplicit(probabilities: FloatArray) -> IntArray:
    """Index 0 ("none") if it has over half the probability, otherwise the likeliest sense."""
    return np.where(probabilities[:, 0] > 0.5, 0, 1 + probabilities[:, 1:].argmax(-1))


def get_connective_flags(tags: IntArray) -> NDArray[np.bool]:
    """True at the first token of each connective."""
    return np.isin(tags, (BEGIN_EXPLICIT, BEGIN_ALTLEX))


def find_connective_spans(tags: IntArray) -> list[tuple[int, int]]:
    """The token range of each begin tag with the inside tags of the same type that follow it."""
    spans = []
    for start in np.flatnonzero(get_connective_flags(tags)).tolist():
        end = start + 1
        while end < len(tags) and tags[end] == tags[start] + 1:
            end += 1
        spans.append((start, end))
    return spans
