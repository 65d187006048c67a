"""Reads a BERT, RoBERTa or XLM-R model in Hugging Face's format, under the parameter names of `Encoder`."""

import json
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from .model.encoder import ModelConfig

SOURCE_MODULE_NAMES = {
    "attention_output": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "output_norm": "output.LayerNorm",
}


@dataclass(frozen=True)
class PretrainedEncoder:
    config: ModelConfig
    embeddings: Tensor
    weights: dict[str, Tensor]


def read_pretrained(directory: Path) -> PretrainedEncoder:
    source_config = json.loads((directory / "config.json").read_bytes())
    config: ModelConfig = {
        "width": source_config["hidden_size"],
        "layer_count": source_config["num_hidden_layers"],
        "head_count": source_config["num_attention_heads"],
        "epsilon": source_config["layer_norm_eps"],
    }
    tensors = load_file(directory / "model.safetensors")
    source = {name.removeprefix("roberta."): tensor.float() for name, tensor in tensors.items()}
    # RoBERTa and XLM-R number positions from the padding id plus one.
    first_position = 2 if source_config["model_type"].endswith("roberta") else 0
    positions = source["embeddings.position_embeddings.weight"][first_position:]
    weights = {"positions.weight": positions + source["embeddings.token_type_embeddings.weight"][0]}
    for kind in "weight", "bias":
        weights[f"input_norm.{kind}"] = source[f"embeddings.LayerNorm.{kind}"]
        for layer in range(config["layer_count"]):
            prefix = f"encoder.layer.{layer}"
            parts = [source[f"{prefix}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            weights[f"layers.{layer}.qkv.{kind}"] = torch.cat(parts)
            for name, source_name in SOURCE_MODULE_NAMES.items():
                weights[f"layers.{layer}.{name}.{kind}"] = source[f"{prefix}.{source_name}.{kind}"]
    return PretrainedEncoder(config, source["embeddings.word_embeddings.weight"], weights)
