"""Constants and the types of documents, pairs and corpora. They are plain dictionaries, to be pickled."""

from typing import NotRequired, TypedDict

import numpy as np
from numpy.typing import NDArray

type IntArray = NDArray[np.signedinteger]
type FloatArray = NDArray[np.floating]

# Annotation schemes. A document has GUM or CSTN; the task of a pair can also be PDTB.
GUM, CSTN, PDTB = 0, 1, 2
# Token tags for connectives. Each inside tag is its begin tag plus one.
OUTSIDE, BEGIN_EXPLICIT, INSIDE_EXPLICIT, BEGIN_ALTLEX, INSIDE_ALTLEX = range(5)
START_TOKEN, PADDING_TOKEN, END_TOKEN, UNKNOWN_TOKEN, MASK_TOKEN = 0, 1, 2, 3, 250001
# The target that no loss scores.
IGNORE = -100
# The connective token of a non-explicit relation.
NO_TOKEN = -1
# The number of EDUs around a relation's anchor in which its arguments are tagged.
ARGUMENT_WINDOW = 32
# A pair has a paragraph break where the positions of consecutive items differ by more than this.
MAX_PAIR_GAP = 3

# The anchor EDU, the first connective token, and each window EDU's role: 0 (neither), 1 (Arg1) or 2 (Arg2).
type Arguments = tuple[int, int, IntArray]


class TokenSequence(TypedDict):
    ids: IntArray
    paragraph: IntArray  # 1 at the first token of each paragraph
    scheme: int
    name: NotRequired[str]
    language: NotRequired[str]
    text: NotRequired[str]
    starts: NotRequired[IntArray]  # the offset of each token's first non-space character
    store_offset: NotRequired[int]  # the row of its first token in the store of teacher vectors


class Document(TokenSequence, total=False):
    """A text with whichever annotation layers its corpus has."""

    # By token.
    sentence: IntArray
    connective: IntArray
    explicit_sense: dict[int, str]
    explicit_target: IntArray
    # By EDU. Entry k describes the boundary before EDU k and the tree node that splits there.
    edu_starts: IntArray
    first: IntArray
    end: IntArray
    left_head: IntArray
    right_head: IntArray
    labels: list[str | None]
    relation: IntArray
    nonexplicit: dict[int, str]
    nonexplicit_target: IntArray
    # By PDTB relation.
    arguments: list[Arguments]


class Pair(TokenSequence):
    """Two units inside their sentences, like a row of a DISRPT .rels file."""

    roles: IntArray  # by token: 0 (context), 1 (earlier unit) or 2 (later unit)
    task: int
    direction: int  # 0 (unknown), 1 (DISRPT's "1<2") or 2 ("1>2")
    distance: int  # the number of words between the units
    pair_label: NotRequired[str]
    pair_class: NotRequired[str]
    pair_target: NotRequired[int]


class TrainingSet(TypedDict):
    gum: list[Document]
    cstn: list[Document]
    ted: list[Document]
    pairs: list[Pair]
    silver: list[Document]  # model-labelled by the linear engine


type Dataset = list[Document] | list[Pair]


class Corpus(TypedDict):
    train: TrainingSet
    evaluation: dict[str, Dataset]
    unlabelled: list[Document]
    classes: dict[str, str]  # DISRPT's class for each label


class Inventories(TypedDict):
    """The label of each output of each head. Relations and pairs are (scheme, label)."""

    relations: list[tuple[int, str]]
    explicit_senses: list[str]
    nonexplicit: list[str]
    pairs: list[tuple[int, str]]
    pair_classes: list[str]
