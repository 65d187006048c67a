"""Divides token sequences into windows that fit the encoder."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .schema import IntArray, Pair

MAX_PAIR_TOKENS = 200
# Cropping centres on the token this far into each unit.
CROP_CENTER_OFFSET = 25


@dataclass(frozen=True)
class WindowLayout:
    row_length: int  # includes the start and end tokens
    spans_paragraphs: bool
    overlap_fraction: float = 1 / 8  # the context that a window shares with each neighbour


TEACHER_LAYOUT = WindowLayout(row_length=512, spans_paragraphs=True)
# The engine encodes each paragraph alone, so that it can cache the vectors by the paragraph's text.
STUDENT_LAYOUT = WindowLayout(row_length=256, spans_paragraphs=False)


class Window(NamedTuple):
    """The encoder reads the tokens [start, end). The vectors of [kept_start, kept_end) are used."""

    start: int
    end: int
    kept_start: int
    kept_end: int


def get_windows(paragraph_flags: IntArray, layout: WindowLayout) -> Iterator[Window]:
    """Overlapping windows whose kept ranges cover each token once."""
    size = layout.row_length - 2
    overlap = int(size * layout.overlap_fraction)
    breaks = [] if layout.spans_paragraphs else (np.flatnonzero(paragraph_flags[1:]) + 1).tolist()
    for section_start, section_end in pairwise([0, *breaks, len(paragraph_flags)]):
        kept_start = section_start
        while kept_start < section_end:
            start = max(section_start, kept_start - overlap)
            end = min(section_end, start + size)
            kept_end = end if end == section_end else end - overlap
            yield Window(start, end, kept_start, kept_end)
            kept_start = kept_end


def fit_pair(pair: Pair) -> None:
    """Gives each unit at least one token, and crops `pair`."""
    for role, token in (1, 0), (2, -1):
        if role not in pair["roles"]:  # One unit can lie wholly inside the other.
            pair["roles"][token] = role
    crop_pair(pair)


def crop_pair(pair: Pair) -> None:
    """Keeps the `MAX_PAIR_TOKENS` tokens nearest to the start of either unit."""
    if len(pair["ids"]) <= MAX_PAIR_TOKENS:
        return
    positions = np.arange(len(pair["ids"]))
    centers = [(pair["roles"] == role).argmax() + CROP_CENTER_OFFSET for role in (1, 2)]
    distances = np.min([abs(positions - center) for center in centers], 0)
    kept = np.sort(np.argsort(distances, kind="stable")[:MAX_PAIR_TOKENS])
    for key in "ids", "roles", "paragraph":
        pair[key] = pair[key][kept]
