"""Encodes a batch's windows laid end to end, so that no arithmetic is spent on padding."""

from collections.abc import Iterable
from typing import NamedTuple, cast

from torch import Tensor, nn

from ...batching import Batch
from ...model.encoder import Encoder, EncoderLayer
from ...model.network import DiscourseModel


class UnpaddedTokens(NamedTuple):
    """`ids`, `positions` and `markers` have a row for each token of each window in turn."""

    ids: Tensor
    positions: Tensor
    markers: Tensor  # the embeddings of roles and paragraph breaks
    window_lengths: list[int]
    source: Tensor  # by token of the batch's sequences: its row


def unpad_rows(encoder: Encoder, batch: Batch[Tensor]) -> UnpaddedTokens:
    cells = batch["rows"].flatten(1)
    is_token = cells[-1] > 0  # Padding has window number 0.
    ids, roles, breaks, positions, windows = cells[:, is_token]
    lengths = windows.unique_consecutive(return_counts=True)[1].tolist()
    markers = encoder.roles(roles) + encoder.breaks(breaks)
    return UnpaddedTokens(ids, positions, markers, lengths, is_token.cumsum(0)[batch["source"]] - 1)


def run_layers(layers: Iterable[nn.Module], states: Tensor, window_lengths: list[int]) -> Tensor:
    for layer in layers:
        states = cast("EncoderLayer", layer).encode_unpadded(states, window_lengths)
    return states


class UnpaddedModel(DiscourseModel):
    """Computes the same vectors as `DiscourseModel`."""

    def encode_tokens(self, batch: Batch[Tensor]) -> Tensor:
        vectors: Tensor = self.encoder.projection(self.compute_states(batch))
        return vectors

    def compute_states(self, batch: Batch[Tensor]) -> Tensor:
        """The input of the encoder's projection."""
        encoder, tokens = self.encoder, unpad_rows(self.encoder, batch)
        words = self.embeddings[self.vocabulary_index[tokens.ids]]
        states = encoder.input_norm(words + encoder.positions(tokens.positions) + tokens.markers)
        return run_layers(encoder.layers, states, tokens.window_lengths)[tokens.source]
