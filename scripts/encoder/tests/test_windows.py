import numpy as np
import pytest

from discourse_encoder.batching import pack_sequences
from discourse_encoder.schema import END_TOKEN, GUM, START_TOKEN, Document, IntArray, Pair
from discourse_encoder.windows import MAX_PAIR_TOKENS, Window, WindowLayout, crop_pair, get_windows

LAYOUT = WindowLayout(row_length=18, spans_paragraphs=False)


def create_paragraph_flags(*lengths: int) -> IntArray:
    return np.concatenate([np.arange(length) == 0 for length in lengths]).astype(np.int8)


def test_each_paragraph_has_its_own_window() -> None:
    assert list(get_windows(create_paragraph_flags(3, 4), LAYOUT)) == [Window(0, 3, 0, 3), Window(3, 7, 3, 7)]


def test_window_spans_paragraphs_if_the_layout_does() -> None:
    layout = WindowLayout(row_length=18, spans_paragraphs=True)
    assert list(get_windows(create_paragraph_flags(3, 4), layout)) == [Window(0, 7, 0, 7)]


def test_windows_of_a_long_paragraph_overlap() -> None:
    expected = [Window(0, 16, 0, 14), Window(12, 28, 14, 26), Window(24, 30, 26, 30)]
    assert list(get_windows(create_paragraph_flags(30), LAYOUT)) == expected


@pytest.mark.parametrize("lengths", [(1,), (16,), (17,), (5, 40, 2, 9)])
def test_packed_rows_hold_every_token_between_start_and_end_tokens(lengths: tuple[int, ...]) -> None:
    ids = np.arange(10, 10 + sum(lengths))
    document: Document = {"ids": ids, "paragraph": create_paragraph_flags(*lengths), "scheme": GUM}
    batch = pack_sequences([document], [], LAYOUT)
    cell_ids, _, _, _, window_numbers = batch["rows"].reshape(5, -1)
    assert cell_ids[batch["source"]].tolist() == ids.tolist()
    for number in range(1, window_numbers.max() + 1):
        assert cell_ids[window_numbers == number][[0, -1]].tolist() == [START_TOKEN, END_TOKEN]


def test_cropping_keeps_both_units_of_a_long_pair() -> None:
    roles = np.repeat([1, 0, 2], [10, 900, 10])
    pair: Pair = {
        "ids": np.arange(920),
        "paragraph": create_paragraph_flags(920),
        "roles": roles,
        "scheme": GUM,
        "task": GUM,
        "direction": 0,
        "distance": 0,
    }
    crop_pair(pair)
    assert np.bincount(pair["roles"]).tolist() == [MAX_PAIR_TOKENS - 20, 10, 10]
