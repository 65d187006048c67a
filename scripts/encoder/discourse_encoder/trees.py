"""The array form of a binary RST tree."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .schema import GUM, Document, IntArray


class TreeNode(NamedTuple):
    """Joins the EDUs [first, boundary) and [boundary, end). `label` is like "NS:elaboration-additional"."""

    first: int
    boundary: int
    end: int
    label: str


def assign_tree(document: Document, edu_starts: IntArray, nodes: Iterable[TreeNode]) -> None:
    """Stores each node at its boundary: its span, its label and the head EDU of each child."""
    edu_count = len(edu_starts)
    firsts, ends, left_heads, right_heads = (np.zeros(edu_count, np.int32) for _ in range(4))
    labels: list[str | None] = [None] * edu_count
    span_heads = {(index, index + 1): index for index in range(edu_count)}
    for first, boundary, end, label in sorted(nodes, key=lambda node: node.end - node.first):
        left_head, right_head = span_heads[first, boundary], span_heads[boundary, end]
        span_heads[first, end] = right_head if label.startswith("SN") else left_head
        firsts[boundary], ends[boundary], labels[boundary] = first, end, label
        left_heads[boundary], right_heads[boundary] = left_head, right_head
    document.update(
        {
            "edu_starts": np.asarray(edu_starts, np.int32),
            "first": firsts,
            "end": ends,
            "labels": labels,
            "left_head": left_heads,
            "right_head": right_heads,
        }
    )


def get_edu_bounds(document: Document) -> IntArray:
    """The first token of each EDU, and then the token count."""
    return np.concatenate([document["edu_starts"], [len(document["ids"])]])


def get_coarse_relation(scheme: int, label: str) -> str:
    relation = label.rsplit(":", maxsplit=1)[-1]
    return relation.split("-")[0] if scheme == GUM else relation
