"""Builds a pair from the words of two units and of their sentences."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from ..schema import GUM, MAX_PAIR_GAP, Pair
from ..tokenization import tokenize_text
from .detokenization import detokenize_words


class PairUnit(NamedTuple):
    """Ascending word numbers."""

    words: list[int]
    context: list[int]


class PairMetadata(NamedTuple):
    name: str
    language: str
    task: int
    label: str
    direction: int


def create_pair(
    tokenizer: Tokenizer, words: Mapping[int, str], units: Iterable[PairUnit], metadata: PairMetadata
) -> Pair:
    """`words` maps word numbers to words. The two `units` can be in either order."""
    earlier, later = sorted(units)
    all_numbers = sorted({*earlier.context, *later.context, *earlier.words, *later.words})
    numbers = [number for number in all_numbers if number in words]
    text, word_offsets = detokenize_words(words[number] for number in numbers)
    tokens = tokenize_text(tokenizer, text)
    token_words = np.array(numbers)[np.searchsorted(word_offsets, tokens["starts"], "right") - 1]
    tokens["paragraph"][1:] = np.diff(token_words) > MAX_PAIR_GAP
    roles = np.where(np.isin(token_words, later.words), 2, np.isin(token_words, earlier.words))
    return {
        "scheme": GUM,
        "ids": tokens["ids"],
        "starts": tokens["starts"],
        "paragraph": tokens["paragraph"],
        "roles": roles.astype(np.int8),
        "distance": max(0, later.words[0] - earlier.words[-1] - 1),
        "name": metadata.name,
        "language": metadata.language,
        "task": metadata.task,
        "pair_label": metadata.label,
        "direction": metadata.direction,
    }
