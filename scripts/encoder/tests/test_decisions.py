import numpy as np
import pytest

from discourse_encoder.decisions import find_connective_spans, select_nonexplicit, select_relations
from discourse_encoder.schema import (
    BEGIN_ALTLEX,
    BEGIN_EXPLICIT,
    INSIDE_ALTLEX,
    INSIDE_EXPLICIT,
    OUTSIDE,
    Inventories,
)


def test_selects_the_coarse_relation_before_the_label(inventories: Inventories) -> None:
    labels, probabilities = select_relations(np.array([[0.25, 0.35, 0.4]]), inventories)
    assert inventories["relations"][labels[0]][1] == "SN:causal-cause"
    assert probabilities[0] == pytest.approx(0.6)


def test_selects_a_nonexplicit_sense_unless_none_has_the_majority() -> None:
    assert select_nonexplicit(np.array([[0.6, 0.3, 0.1], [0.45, 0.2, 0.35]])).tolist() == [0, 2]


def test_connective_continues_with_inside_tags_of_its_own_type() -> None:
    tags = [BEGIN_EXPLICIT, INSIDE_EXPLICIT, INSIDE_ALTLEX, OUTSIDE, BEGIN_ALTLEX, INSIDE_ALTLEX]
    assert find_connective_spans(np.array(tags)) == [(0, 2), (4, 6)]
