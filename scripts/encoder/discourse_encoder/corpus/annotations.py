"""Adds annotations that are given by character offset to a tokenised document."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..schema import ARGUMENT_WINDOW, BEGIN_ALTLEX, BEGIN_EXPLICIT, IGNORE, NO_TOKEN, Document, IntArray
from ..tokenization import find_tokens
from ..trees import TreeNode, assign_tree

type Span = tuple[int, int]

# An EDU takes the role of most of its tokens. Tokens outside both arguments count for less.
ROLE_WEIGHTS = np.array([[0.3], [1], [1]])


@dataclass(frozen=True)
class PdtbRelation:
    kind: str
    sense: str
    connective: Sequence[Span]
    arguments: tuple[Sequence[Span], Sequence[Span]] = ((), ())


def normalize_sense(sense: str) -> str:
    sense = sense.replace("excpt", "except")
    return "Expansion.Instantiation.Arg2-as-instance" if sense == "Expansion.Instantiation" else sense


def parse_pdtb_spans(cell: str) -> list[Span]:
    """Reads a pipe file's cell such as "10..14;20..25"."""
    bounds = (span.split("..") for span in cell.split(";") if span)
    return [(int(start), int(end)) for start, end in bounds]


def add_tree(document: Document, edu_offsets: Sequence[int] | IntArray, nodes: Iterable[TreeNode]) -> None:
    starts = find_tokens(document, edu_offsets)
    starts[0] = 0
    for index in range(1, len(starts)):
        starts[index] = max(starts[index], starts[index - 1] + 1)
    assign_tree(document, starts, nodes)


def add_senses(document: Document, relations: Iterable[PdtbRelation]) -> None:
    """Adds connectives and their senses; with EDUs, also non-explicit senses and arguments."""
    document["connective"] = np.zeros(len(document["ids"]), np.int8)
    document.update({"explicit_sense": {}, "nonexplicit": {}, "arguments": []})
    for relation in relations:
        anchor_token = NO_TOKEN if relation.kind == "Hypophora" else add_connective(document, relation)
        if "edu_starts" in document and all(relation.arguments):
            add_arguments(document, relation, anchor_token)


def add_connective(document: Document, relation: PdtbRelation) -> int:
    """Returns the connective's first token, or `NO_TOKEN`."""
    begin_tag = BEGIN_EXPLICIT if relation.kind == "Explicit" else BEGIN_ALTLEX
    token_spans = (find_tokens(document, span).tolist() for span in relation.connective)
    parts: list[Span] = [(start, end) for start, end in token_spans if start < end]
    for start, end in parts:
        document["connective"][start:end] = begin_tag + 1
        document["connective"][start] = begin_tag
        document["explicit_sense"].setdefault(start, relation.sense)
    return parts[0][0] if parts else NO_TOKEN


def add_arguments(document: Document, relation: PdtbRelation, anchor_token: int) -> None:
    """A non-explicit relation is anchored at its later argument, where the first sense takes precedence."""
    later_start = find_tokens(document, [spans[0][0] for spans in relation.arguments]).max()
    token = later_start if anchor_token == NO_TOKEN else anchor_token
    anchor_edu = int(np.searchsorted(document["edu_starts"], token, "right")) - 1
    if anchor_token == NO_TOKEN and (
        anchor_edu == 0 or document["nonexplicit"].setdefault(anchor_edu, relation.sense) != relation.sense
    ):
        return
    padded_roles = np.pad(get_edu_roles(document, relation), ARGUMENT_WINDOW // 2, constant_values=IGNORE)
    window = padded_roles[anchor_edu : anchor_edu + ARGUMENT_WINDOW]
    document["arguments"].append((anchor_edu, anchor_token, window.astype(np.int8)))


def get_edu_roles(document: Document, relation: PdtbRelation) -> IntArray:
    token_roles = np.zeros(len(document["ids"]), np.int8)
    for role, spans in enumerate(relation.arguments, 1):
        for start, end in (find_tokens(document, span) for span in spans):
            token_roles[start:end] = role
    counts = [np.add.reduceat((token_roles == role).astype(int), document["edu_starts"]) for role in range(3)]
    edu_roles: IntArray = (np.stack(counts) * ROLE_WEIGHTS).argmax(0)
    return edu_roles
