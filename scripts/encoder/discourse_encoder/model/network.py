"""The whole model, and its checkpoint file."""

import json
from pathlib import Path
from typing import Any, Self, cast

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn

from ..batching import Batch
from ..files import write_atomic
from ..labels import parse_inventories
from ..pretrained import PretrainedEncoder
from ..schema import IntArray, Inventories
from .encoder import Encoder, ModelConfig
from .heads import MASKED, Heads

# Python code reads these, which would wait for the GPU if they were on it.
HOST_ARRAYS = "edu_counts", "offsets"


class DiscourseModel(nn.Module):
    """`vocabulary_index` maps each token id to its row of `embeddings`."""

    def __init__(
        self, config: ModelConfig, inventories: Inventories, embeddings: Tensor, vocabulary_index: Tensor
    ) -> None:
        super().__init__()
        self.config, self.inventories = config, inventories
        self.encoder = Encoder(config)
        self.heads = Heads(inventories, config["head_dropout"])
        self.embeddings = nn.Buffer(embeddings, persistent=False)
        self.vocabulary_index = nn.Buffer(vocabulary_index, persistent=False)

    @classmethod
    def from_pretrained(
        cls, pretrained: PretrainedEncoder, inventories: Inventories, *, dropout: float, head_dropout: float
    ) -> Self:
        config = pretrained.config | {"dropout": dropout, "head_dropout": head_dropout}
        model = cls(config, inventories, pretrained.embeddings, torch.arange(len(pretrained.embeddings)))
        model.encoder.load_state_dict(model.encoder.state_dict() | pretrained.weights)
        return model

    @property
    def device(self) -> torch.device:
        return self.embeddings.device

    def encode_tokens(self, batch: Batch[Tensor]) -> Tensor:
        """A vector for each token of the batch's sequences."""
        ids, roles, breaks, positions, windows = batch["rows"]
        dtype = self.encoder.positions.weight.dtype
        uses_autocast = ids.is_cuda and dtype == torch.float32
        is_other_window = windows[:, None, :, None] != windows[:, None, None, :]
        mask = is_other_window.to(torch.bfloat16 if uses_autocast else dtype) * MASKED
        with torch.autocast("cuda", torch.bfloat16, enabled=uses_autocast):
            words = self.embeddings[self.vocabulary_index[ids]].to(dtype)
            states: Tensor = self.encoder(words, roles, breaks, positions, mask)
        return states.flatten(0, 1).index_select(0, batch["source"]).float()

    def keep_layers(self, layer_count: int) -> None:
        """Keeps evenly spaced layers, the first and the last among them."""
        layers = self.encoder.layers
        indices = np.linspace(0, len(layers) - 1, layer_count)
        self.encoder.layers = nn.ModuleList(layers[round(index)] for index in indices)
        self.config["layer_count"] = layer_count


def move_batch(batch: Batch[IntArray], device: torch.device) -> Batch[Tensor]:
    def move_value(name: str, value: Any) -> object:
        if isinstance(value, dict):
            return {key: move_value(key, item) for key, item in value.items()}
        return torch.as_tensor(value).to("cpu" if name in HOST_ARRAYS else device, non_blocking=True).long()

    return cast("Batch[Tensor]", move_value("batch", batch))


def save_model(model: DiscourseModel, path: Path) -> None:
    """Writes 16-bit weights, without the word embeddings."""
    weights = {name: tensor.half().cpu().contiguous().clone() for name, tensor in model.state_dict().items()}
    metadata = {"config": json.dumps(model.config), "inventories": json.dumps(model.inventories)}
    write_atomic(path, safetensors.torch.save(weights, metadata))


def load_model(path: Path, embeddings: Tensor) -> DiscourseModel:
    """`embeddings` has a row for each token id."""
    with safetensors.safe_open(path, "pt") as file:
        metadata = file.metadata()
    config, inventories = json.loads(metadata["config"]), parse_inventories(metadata["inventories"])
    model = DiscourseModel(config, inventories, embeddings, torch.arange(len(embeddings)))
    model.load_state_dict(safetensors.torch.load_file(path))
    return model.eval()
