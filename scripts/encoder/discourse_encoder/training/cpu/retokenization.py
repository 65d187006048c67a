"""Aligns XLM-R's subwords, by which the corpus is indexed, with another tokenizer's."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from ...model.encoder import POSITION_COUNT
from ...schema import END_TOKEN, START_TOKEN

MAX_SUBWORD_COUNT = POSITION_COUNT - 2


class RetokenizedWindow(NamedTuple):
    ids: Tensor  # the target tokenizer's, with the start and end tokens
    rows: Tensor  # by source token: the index in `ids` of the subword that has its first character
    source_indices: Tensor  # by entry of `ids`: the source token whose role and paragraph break it gets


def retokenize_window(ids: Sequence[int], source: Tokenizer, target: Tokenizer) -> RetokenizedWindow:
    """`ids` are `source`'s, with the start and end tokens."""
    pieces = [cast("str", source.id_to_token(token_id)).replace("▁", " ") for token_id in ids[1:-1]]
    piece_ends = np.cumsum([len(piece) for piece in pieces])
    piece_starts = piece_ends - [len(piece.lstrip()) for piece in pieces]
    encoding = target.encode("".join(pieces), add_special_tokens=False)
    starts, ends = np.array(encoding.offsets[:MAX_SUBWORD_COUNT]).T
    rows = np.searchsorted(ends, piece_starts, "right").clip(max=len(ends) - 1)
    source_indices = np.searchsorted(piece_ends, starts).clip(max=len(pieces) - 1)
    # Of several source tokens in one subword, only the first can start a paragraph.
    distinct_rows, first_pieces = np.unique(rows, return_index=True)
    source_indices[distinct_rows] = first_pieces
    return RetokenizedWindow(
        torch.tensor([START_TOKEN, *encoding.ids[:MAX_SUBWORD_COUNT], END_TOKEN]),
        torch.tensor([0, *(rows + 1), len(ends) + 1]),
        torch.tensor([0, *(source_indices + 1), len(ids) - 1]),
    )
