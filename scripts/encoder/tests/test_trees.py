import numpy as np

from discourse_encoder.corpus.gum import parse_dis
from discourse_encoder.schema import CSTN, GUM, Document
from discourse_encoder.trees import TreeNode, assign_tree, get_coarse_relation

DIS_TREE = """
( Root (span 1 3)
  ( Nucleus (span 1 2) (rel2par span)
    ( Satellite (leaf 1) (rel2par causal-cause) (text _!As it rained ,_!) )
    ( Nucleus (leaf 2) (rel2par span) (text _!we stayed ._!) ) )
  ( Satellite (leaf 3) (rel2par evaluation-comment) (text _!That was wise ._!) ) )
"""
NODES = [TreeNode(0, 1, 2, "SN:causal-cause"), TreeNode(0, 2, 3, "NS:evaluation-comment")]


def test_parses_a_dis_tree() -> None:
    assert parse_dis(DIS_TREE) == NODES


def test_stores_each_node_at_its_boundary_with_the_nuclei_as_heads() -> None:
    document: Document = {"ids": np.arange(9), "paragraph": np.zeros(9, np.int8), "scheme": GUM}
    assign_tree(document, np.array([0, 3, 6]), reversed(NODES))
    assert document["labels"] == [None, "SN:causal-cause", "NS:evaluation-comment"]
    assert (document["first"][1:].tolist(), document["end"][1:].tolist()) == ([0, 0], [2, 3])
    assert (document["left_head"][1:].tolist(), document["right_head"][1:].tolist()) == ([0, 1], [1, 2])


def test_only_gum_has_coarse_relations() -> None:
    assert get_coarse_relation(GUM, "SN:causal-cause") == "causal"
    assert get_coarse_relation(CSTN, "NS:volitional-cause") == "volitional-cause"
