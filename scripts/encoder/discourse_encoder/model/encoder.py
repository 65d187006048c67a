"""The transformer that turns a window of tokens into vectors."""

from typing import NotRequired, TypedDict

import torch
import torch.nn.functional as F
from torch import Tensor, nn

# The width of the token vectors of every model, so that a student can learn the teacher's.
WIDTH = 384
POSITION_COUNT = 512
ROLE_COUNT = 7


class ModelConfig(TypedDict):
    width: int
    layer_count: int
    head_count: int
    epsilon: float
    dropout: NotRequired[float]
    head_dropout: NotRequired[float]


def create_zero_embedding(count: int, width: int) -> nn.Embedding:
    return nn.Embedding(count, width, _weight=torch.zeros(count, width))


class EncoderLayer(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        width = config["width"]
        self.head_count = config["head_count"]
        self.qkv = nn.Linear(width, 3 * width)
        self.attention_output = nn.Linear(width, width)
        self.up = nn.Linear(width, 4 * width)
        self.down = nn.Linear(4 * width, width)
        self.attention_norm = nn.LayerNorm(width, config["epsilon"])
        self.output_norm = nn.LayerNorm(width, config["epsilon"])
        self.dropout = nn.Dropout(config["dropout"])

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        return self.update_states(states, self.compute_attention(self.qkv(states), mask))

    def encode_unpadded(self, states: Tensor, window_lengths: list[int]) -> Tensor:
        """`states` has a row for each token of each window in turn."""
        attended = [self.compute_attention(qkv[None])[0] for qkv in self.qkv(states).split(window_lengths)]
        return self.update_states(states, torch.cat(attended))

    def compute_attention(self, qkv: Tensor, mask: Tensor | None = None) -> Tensor:
        query, key, value = torch.unflatten(qkv, -1, (3, self.head_count, -1)).permute(2, 0, 3, 1, 4)
        return F.scaled_dot_product_attention(query, key, value, mask).transpose(1, 2).flatten(2)

    def update_states(self, states: Tensor, attended: Tensor) -> Tensor:
        states = self.attention_norm(states + self.dropout(self.attention_output(attended)))
        output: Tensor = self.output_norm(states + self.dropout(self.down(F.gelu(self.up(states)))))
        return output


class Encoder(nn.Module):
    """BERT's layers. Word embeddings are an input and stay frozen, so any part of the vocabulary can ship."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        width = config["width"]
        self.positions = nn.Embedding(POSITION_COUNT, width)
        self.input_norm = nn.LayerNorm(width, config["epsilon"])
        self.roles = create_zero_embedding(ROLE_COUNT, width)
        self.breaks = create_zero_embedding(2, width)
        self.layers = nn.ModuleList(EncoderLayer(config) for _ in range(config["layer_count"]))
        self.projection = nn.Sequential(
            nn.Linear(width, WIDTH), nn.LayerNorm(WIDTH, elementwise_affine=False)
        )

    def forward(
        self, words: Tensor, roles: Tensor, breaks: Tensor, positions: Tensor, mask: Tensor
    ) -> Tensor:
        states = self.input_norm(words + self.positions(positions) + self.roles(roles) + self.breaks(breaks))
        for layer in self.layers:
            states = layer(states, mask)
        vectors: Tensor = self.projection(states)
        return vectors
