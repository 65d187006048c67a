"""Splits text into subword tokens, and maps character offsets to them."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from .schema import GUM, Document, IntArray

# The engine folds the same characters, so that the keyboard layout does not change a label.
TYPOGRAPHIC_FOLDS = str.maketrans("“”„«»‘’", '"""""\'\'')


def load_tokenizer(path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def get_nonspace_offsets(text: str) -> IntArray:
    """The offset of each non-space character, and then `len(text)`: it aligns differently spaced texts."""
    code_points = np.frombuffer(re.sub(r"[^\S ]", " ", text).encode("utf-32-le"), np.uint32)
    return np.concatenate([np.flatnonzero(code_points != ord(" ")), [len(text)]])


def tokenize_text(tokenizer: Tokenizer, text: str) -> Document:
    """Each non-empty line of `text` is a paragraph."""
    lines = list(re.finditer(r"\S[^\n]*", text.translate(TYPOGRAPHIC_FOLDS)))
    normalized_lines = [" ".join(line[0].split()) for line in lines]
    encodings = tokenizer.encode_batch(normalized_lines, add_special_tokens=False)
    ids: list[int] = []
    starts: list[int] = []
    paragraph_flags: list[bool] = []
    for line, normalized, encoding in zip(lines, normalized_lines, encodings, strict=True):
        ranks = np.searchsorted(get_nonspace_offsets(normalized), [start for start, _ in encoding.offsets])
        starts += (line.start() + get_nonspace_offsets(line[0])[ranks]).tolist()
        paragraph_flags += [index == 0 for index in range(len(encoding.ids))]
        ids += encoding.ids
    return {
        "scheme": GUM,
        "ids": np.array(ids, np.int32),
        "starts": np.array(starts, np.int32),
        "paragraph": np.array(paragraph_flags, np.int8),
    }


def find_tokens(document: Document, offsets: Sequence[int] | IntArray) -> IntArray:
    """For each character offset, the first token that starts at or after it."""
    return np.searchsorted(document["starts"], np.asarray(offsets))
