"""Prunes the tokenizer's vocabulary of 250,000 pieces."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

VOCABULARY_SIZE = 90_000


def has_supported_script(piece: str) -> bool:
    letter_names = (unicodedata.name(character, "") for character in piece if character.isalpha())
    return all(name.startswith(("LATIN", "CYRILLIC")) for name in letter_names)


def select_vocabulary(pieces: Sequence[tuple[str, float]], seen_ids: Iterable[int]) -> list[int]:
    """`seen_ids`, then single characters and the likeliest pieces in Latin or Cyrillic script."""
    selected = set(seen_ids)
    candidates = [
        index
        for index, (piece, _) in enumerate(pieces)
        if index not in selected and has_supported_script(piece)
    ]
    candidates.sort(key=lambda index: (len(pieces[index][0]) > 1, -pieces[index][1]))
    return sorted(selected | set(candidates[: VOCABULARY_SIZE - len(selected)]))


def prune_tokenizer(tokenizer: dict[str, Any], kept_ids: list[int]) -> dict[str, Any]:
    """`tokenizer` is the content of a tokenizer.json. The result numbers `kept_ids` from 0."""
    vocabulary = [list(tokenizer["model"]["vocab"][index]) for index in kept_ids]
    # No word contains a space, so "<s>" in a user's text cannot match the renamed special token.
    for special_entry in [*vocabulary[:4], vocabulary[-1]]:
        special_entry[0] += " "
    return tokenizer | {
        "model": tokenizer["model"] | {"vocab": vocabulary},
        "added_tokens": [],
        "post_processor": None,
        "truncation": None,
        "padding": None,
    }
