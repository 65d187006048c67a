"""Reads TED-MDB's connectives and their senses. It has no EDUs or trees."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from ..schema import Document
from ..tokenization import tokenize_text
from .annotations import PdtbRelation, Span, add_senses, normalize_sense, parse_pdtb_spans
from .detokenization import detokenize_words

MAX_WORD_LENGTH = 40


def detokenize_talk(raw_text: str) -> tuple[str, Callable[[Span], Span]]:
    """Returns the text, and a function that maps a span of `raw_text` to it."""
    words = list(re.finditer(r"\S+", raw_text))
    raw_starts = np.array([word.start() for word in words])
    text, starts = detokenize_words(word[0] for word in words)
    bounds = [*starts, len(text)]

    def map_span(span: Span) -> Span:
        first_word, end_word = np.searchsorted(raw_starts, span)
        return bounds[first_word], bounds[end_word]

    return text, map_span


def expand_to_words(text: str, span: Span) -> Span:
    """A Turkish suffix marks its whole word, as in DISRPT."""
    start, end = span
    prefix = re.split(r"\W", text[max(0, start - MAX_WORD_LENGTH) : start])[-1]
    suffix = re.split(r"\W", text[end:], maxsplit=1)[0]
    return start - len(prefix), end + len(suffix)


def read_talk(tokenizer: Tokenizer, annotation_path: Path, language: str) -> Document:
    raw_path = annotation_path.parents[2] / "raw" / annotation_path.parent.name / annotation_path.name
    text = raw_path.read_text("utf-8")
    # Only the Portuguese files are tokenised.
    text, map_span = detokenize_talk(text) if language == "pt" else (text, partial(expand_to_words, text))
    lines = annotation_path.read_text("utf-8").splitlines()
    relations = [
        PdtbRelation(cells[0], normalize_sense(cells[8]), list(map(map_span, parse_pdtb_spans(cells[1]))))
        for cells in (line.split("|") for line in lines if line and "Rejected" not in line)
    ]
    document = tokenize_text(tokenizer, text) | {"language": language, "name": annotation_path.stem}
    add_senses(document, relations)
    return document
