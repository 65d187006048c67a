"""RoBERTa base under the heads. It reads its own subwords, and returns a vector for each of XLM-R's."""

from itertools import accumulate

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from ...batching import Batch
from ...model.network import DiscourseModel
from ...windows import WindowLayout
from .retokenization import retokenize_window
from .unpadded import run_layers, unpad_rows

LAYOUT = WindowLayout(row_length=512, spans_paragraphs=True, overlap_fraction=1 / 24)
# The last layer specialises in predicting masked words, and is dropped.
FROZEN_LAYERS, TRAINED_LAYERS = slice(4), slice(4, -1)
CONTINUATION_DEVIATION = 0.3


class EnglishTeacher(DiscourseModel):
    """Roles and paragraph breaks enter above the frozen layers, whose output depends on the ids alone."""

    def prepare_fine_tuning(self, tokenizers: tuple[Tokenizer, Tokenizer]) -> None:
        """`tokenizers` are XLM-R's and RoBERTa's."""
        layers = list(self.encoder.layers)
        # Not a ModuleList, so that these layers are in no optimiser and no checkpoint.
        self.frozen_layers = [layer.eval() for layer in layers[FROZEN_LAYERS]]
        self.frozen_states: dict[bytes, Tensor] = {}
        self.encoder.layers = nn.ModuleList(layers[TRAINED_LAYERS])
        self.tokenizers = tokenizers
        # Distinguishes an XLM-R token from the one before it, where both lie in one RoBERTa subword.
        self.continuation = nn.Parameter(CONTINUATION_DEVIATION * torch.randn(self.config["width"]))

    def encode_tokens(self, batch: Batch[Tensor]) -> Tensor:
        tokens = unpad_rows(self.encoder, batch)
        ids, markers = (torch.split(values, tokens.window_lengths) for values in (tokens.ids, tokens.markers))
        windows = [retokenize_window(own.tolist(), *self.tokenizers) for own in ids]
        inputs = [
            self.get_frozen_states(window.ids) + own[window.source_indices]
            for window, own in zip(windows, markers, strict=True)
        ]
        lengths = list(map(len, inputs))
        states = run_layers(self.encoder.layers, torch.cat(inputs), lengths)

        offsets = accumulate(lengths[:-1], initial=0)
        rows = torch.cat([window.rows + offset for window, offset in zip(windows, offsets, strict=True)])
        is_continuation = (rows == rows.roll(1))[tokens.source, None]
        kept_states = states[rows[tokens.source]] + is_continuation * self.continuation
        vectors: Tensor = self.encoder.projection(kept_states)
        return vectors

    @torch.no_grad()
    def get_frozen_states(self, ids: Tensor) -> Tensor:
        key = ids.numpy().tobytes()
        states = self.frozen_states.get(key)
        if states is None:
            embeddings = self.embeddings[ids] + self.encoder.positions(torch.arange(len(ids)))
            states = run_layers(self.frozen_layers, self.encoder.input_norm(embeddings), [len(ids)]).half()
            if self.training:  # Labelling reads each window once.
                self.frozen_states[key] = states
        return states.float()
