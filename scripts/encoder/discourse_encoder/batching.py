"""Turns documents and pairs into the model's inputs: packed encoder rows, and indices into their tokens."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict

import numpy as np

from .schema import END_TOKEN, START_TOKEN, Document, IntArray, Pair, TokenSequence
from .trees import get_edu_bounds
from .windows import Window, WindowLayout, get_windows


class Batch[Array](TypedDict, total=False):
    """Tokens are numbered through the documents and then the pairs; EDUs through the documents."""

    rows: Array  # (5, rows, row length): ids, roles, paragraph breaks, positions and window numbers
    source: Array  # by token: its cell in the flattened rows
    token_scheme: Array
    offsets: Array  # the first token of each sequence, and then the token count
    edu_start: Array
    edu_end: Array
    edu_paragraph: Array
    edu_scheme: Array
    edu_counts: Array  # by document
    pair_tokens: Array  # the tokens of each pair's two units in turn
    pair_counts: Array  # by unit: its token count
    pair_task: Array
    pair_distance: Array
    spans: Array  # (3, spans): first EDU, boundary and end
    anchors: Array  # (2, relations): anchor EDU and connective token
    store_index: Array  # by token: its row in the store of teacher vectors
    targets: dict[str, Array]  # by head


def pack_windows(features: IntArray, windows: list[Window], row_length: int) -> tuple[IntArray, IntArray]:
    """First-fit decreasing. `features` has ids, roles and breaks by token. Returns `rows` and `source`."""
    used_lengths = np.zeros(len(windows), np.int64)
    cells = np.zeros((5, len(windows) * row_length), np.int32)
    source = np.zeros(features.shape[1], np.int64)
    longest_first = sorted(windows, key=lambda window: window.start - window.end)
    for number, (start, end, kept_start, kept_end) in enumerate(longest_first, 1):
        length = end - start + 2
        row = (used_lengths[:number] <= row_length - length).argmax()
        cell = row * row_length + used_lengths[row]
        used_lengths[row] += length
        window_cells = cells[:, cell : cell + length]
        window_cells[0, 0], window_cells[0, -1] = START_TOKEN, END_TOKEN
        window_cells[:3, 1:-1] = features[:, start:end]
        window_cells[3], window_cells[4] = np.arange(length), number
        source[kept_start:kept_end] = np.arange(kept_start, kept_end) - start + cell + 1
    # torch.compile would recompile for a dimension of size 1.
    row_count = max(2, int(np.count_nonzero(used_lengths)))
    return cells.reshape(5, -1, row_length)[:, :row_count].astype(np.int64), source


def get_role_ids(pair: Pair) -> IntArray:
    """The input embedding of each token: 0 for context, and two values for each direction."""
    return np.where(pair["roles"] > 0, pair["roles"] + 2 * pair["direction"], 0)


def pack_sequences(
    documents: Sequence[Document], pairs: Sequence[Pair], layout: WindowLayout, ids: IntArray | None = None
) -> Batch[IntArray]:
    """The encoder's inputs. `ids` replaces the concatenated token ids of the sequences."""
    sequences: list[TokenSequence] = [*documents, *pairs]
    offsets = np.cumsum([0, *(len(sequence["ids"]) for sequence in sequences)])
    features = [
        np.concatenate([sequence["ids"] for sequence in sequences]) if ids is None else ids,
        np.concatenate([np.zeros(offsets[len(documents)], np.int8), *map(get_role_ids, pairs)]),
        np.concatenate([sequence["paragraph"] for sequence in sequences]),
    ]
    layouts = [layout] * len(documents) + [replace(layout, spans_paragraphs=True)] * len(pairs)
    windows = [
        Window(*(bound + offset for bound in window))
        for sequence, offset, sequence_layout in zip(sequences, offsets[:-1].tolist(), layouts, strict=True)
        for window in get_windows(sequence["paragraph"], sequence_layout)
    ]
    rows, source = pack_windows(np.stack(features), windows, layout.row_length)
    schemes = np.repeat([sequence["scheme"] for sequence in sequences], np.diff(offsets))
    batch: Batch[IntArray] = {"rows": rows, "source": source, "token_scheme": schemes, "offsets": offsets}
    return batch | index_pairs(pairs, offsets[len(documents) : -1]) if pairs else batch


def index_pairs(pairs: Sequence[Pair], offsets: IntArray) -> Batch[IntArray]:
    units = [
        np.flatnonzero(pair["roles"] == role) + offset
        for pair, offset in zip(pairs, offsets, strict=True)
        for role in (1, 2)
    ]
    return {
        "pair_tokens": np.concatenate(units),
        "pair_counts": np.array([len(unit) for unit in units]),
        "pair_task": np.array([pair["task"] for pair in pairs]),
        "pair_distance": np.array([pair["distance"] for pair in pairs]),
    }


def select_segmented(documents: Sequence[Document], offsets: IntArray) -> list[tuple[Document, int]]:
    """The documents that have EDUs, each with its first token in the batch."""
    return [
        (document, int(offsets[index]))
        for index, document in enumerate(documents)
        if "edu_starts" in document
    ]


def index_edus(documents: Sequence[Document], offsets: IntArray) -> Batch[IntArray]:
    segmented = select_segmented(documents, offsets)
    bounds = [get_edu_bounds(document) + offset for document, offset in segmented]
    counts = np.array([len(document["edu_starts"]) for document, _ in segmented])
    return {
        "edu_start": np.concatenate([document_bounds[:-1] for document_bounds in bounds]),
        "edu_end": np.concatenate([document_bounds[1:] for document_bounds in bounds]),
        "edu_paragraph": np.concatenate(
            [document["paragraph"][document["edu_starts"]] for document, _ in segmented]
        ),
        "edu_scheme": np.repeat([document["scheme"] for document, _ in segmented], counts),
        "edu_counts": counts,
    }
