"""
Packs the corpus and the pretrained encoders into small files for a GPU machine that has no network.

Weights are rounded to a fraction of each row's standard deviation and Huffman-coded, in 5 to 6 bits each.
"""

import lzma
import pickle
import zlib
from pathlib import Path
from typing import TypedDict

import numpy as np
import torch
from torch import Tensor

from .datasets import get_sequences, get_vocabulary
from .files import write_atomic
from .model.encoder import POSITION_COUNT, WIDTH, ModelConfig
from .pretrained import PretrainedEncoder, read_pretrained
from .schema import MASK_TOKEN, UNKNOWN_TOKEN, Corpus, FloatArray, IntArray

# Either the exact values, or the Huffman-coded 8-bit values and each row's scale.
type PackedTensor = FloatArray | tuple[bytes, FloatArray]

CORPUS_FILE_NAME = "corpus.xz"
# Quantisation steps per standard deviation.
LARGE_MODEL_STEPS, SMALL_MODEL_STEPS, EMBEDDING_STEP_FACTOR = 7, 16, 0.7


class PackedEncoder(TypedDict):
    config: ModelConfig
    vocabulary: IntArray  # the token id of each row of `embeddings`
    embeddings: PackedTensor
    weights: dict[str, PackedTensor]


def pack_tensor(tensor: Tensor, steps_per_deviation: float) -> PackedTensor:
    """Vectors and the position embeddings stay exact."""
    if tensor.dim() == 1 or len(tensor) == POSITION_COUNT:
        return tensor.numpy()
    scales = torch.maximum(tensor.std(1) / steps_per_deviation, tensor.abs().amax(1) / 127)
    scales = scales.clamp(min=1e-8)[:, None]
    values = (tensor / scales).round().to(torch.int8).numpy()
    compressor = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY, memLevel=9)
    return compressor.compress(values.tobytes()) + compressor.flush(), scales.numpy()


def unpack_tensor(packed: PackedTensor) -> Tensor:
    if isinstance(packed, np.ndarray):
        return torch.from_numpy(packed)
    content, scales = packed
    return torch.from_numpy(
        np.frombuffer(zlib.decompress(content), np.int8).reshape(len(scales), -1) * scales
    )


def pack_encoder(pretrained: PretrainedEncoder, vocabulary: IntArray) -> PackedEncoder:
    steps = LARGE_MODEL_STEPS if pretrained.config["width"] > WIDTH else SMALL_MODEL_STEPS
    return {
        "config": pretrained.config,
        "vocabulary": vocabulary,
        "embeddings": pack_tensor(pretrained.embeddings[vocabulary], steps * EMBEDDING_STEP_FACTOR),
        "weights": {name: pack_tensor(tensor, steps) for name, tensor in pretrained.weights.items()},
    }


def write_bundle(corpus: Corpus, model_directories: dict[str, Path], output_directory: Path) -> None:
    """Removes the text and character offsets from `corpus`, since training needs neither."""
    vocabulary = get_vocabulary(corpus)
    for name, directory in model_directories.items():
        write_atomic(
            output_directory / name, pickle.dumps(pack_encoder(read_pretrained(directory), vocabulary))
        )
    for sequence in get_sequences(corpus):
        sequence.pop("text", None)
        sequence.pop("starts", None)
    write_atomic(output_directory / CORPUS_FILE_NAME, lzma.compress(pickle.dumps(corpus), preset=1))


def load_corpus(bundle_directory: Path) -> Corpus:
    corpus: Corpus = pickle.loads(lzma.decompress((bundle_directory / CORPUS_FILE_NAME).read_bytes()))
    return corpus


def load_encoder(path: Path) -> tuple[PretrainedEncoder, Tensor]:
    """Returns the encoder, and the row of its embeddings for each token id."""
    packed: PackedEncoder = pickle.loads(path.read_bytes())
    vocabulary_index = torch.full((MASK_TOKEN + 1,), UNKNOWN_TOKEN)
    vocabulary_index[packed["vocabulary"]] = torch.arange(len(packed["vocabulary"]))
    weights = {name: unpack_tensor(tensor) for name, tensor in packed["weights"].items()}
    return PretrainedEncoder(packed["config"], unpack_tensor(packed["embeddings"]), weights), vocabulary_index
