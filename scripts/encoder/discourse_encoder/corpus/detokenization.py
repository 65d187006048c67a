"""Rebuilds the spacing that a writer would type from a corpus's words."""

import re
from collections.abc import Iterable

ATTACH_LEFT = re.compile(r"""^([,.;:!?)\]}%”’…]+|n['’]t|['’](s|re|ve|ll|d|m)|-\w+)$""", re.IGNORECASE)
ATTACH_RIGHT = {"(", "[", "{", "“", "‘", "$", "#", ""}
ATTACH_BOTH = {"-", "/"}
# The Portuguese corpora write "da" as "de_ a", and "fazê-lo" as "fazê# -lo".
CONTRACTION_STEMS = {"de_": "d", "em_": "n", "por_": "pel", "a_": "a"}


def detokenize_words(words: Iterable[str]) -> tuple[str, list[int]]:
    """Returns the text and the character offset of each word."""
    text, starts = "", []
    attaches_next, is_inside_quote = True, False
    for word in words:
        attaches = attaches_next or bool(ATTACH_LEFT.match(word)) or word in ATTACH_BOTH
        attaches_next = word in ATTACH_RIGHT or word in ATTACH_BOTH
        surface = word
        if word == '"':
            attaches = attaches or is_inside_quote
            attaches_next = is_inside_quote = not is_inside_quote
        elif stem := CONTRACTION_STEMS.get(word.lower()):
            surface, attaches_next = stem.capitalize() if word[0].isupper() else stem, True
        elif len(word) > 1:
            surface = word.removesuffix("#")
        text += "" if attaches else " "
        starts.append(len(text))
        text += surface
    return text, starts
