"""Writes the exported model's directory."""

import json
from pathlib import Path
from typing import Any

from ..datasets import get_document_names, get_vocabulary
from ..decoding import encode_sequences
from ..files import write_atomic
from ..model.network import DiscourseModel, load_model
from ..pretrained import read_pretrained
from ..schema import Corpus, Document
from ..windows import STUDENT_LAYOUT
from .encoder_graph import build_encoder_graph, measure_input_ranges
from .head_graphs import build_head_graphs
from .vocabulary import prune_tokenizer, select_vocabulary

# The number of documents on which the activation ranges are measured.
RANGE_SAMPLE_SIZE = 24


def write_json(path: Path, content: object) -> None:
    write_atomic(path, json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode())


def export_model(
    checkpoint_path: Path,
    pretrained_directory: Path,
    tokenizer_path: Path,
    corpus: Corpus,
    output_directory: Path,
) -> None:
    """The word embeddings are frozen, so they come from `pretrained_directory`."""
    embeddings = read_pretrained(pretrained_directory).embeddings
    model = load_model(checkpoint_path, embeddings)
    tokenizer = json.loads(tokenizer_path.read_bytes())
    kept_ids = select_vocabulary(tokenizer["model"]["vocab"], get_vocabulary(corpus).tolist())
    sample = corpus["unlabelled"][:: len(corpus["unlabelled"]) // RANGE_SAMPLE_SIZE]
    write_model(model, tokenizer, kept_ids, sample, get_document_names(corpus), output_directory)


def write_model(
    model: DiscourseModel,
    tokenizer: dict[str, Any],
    kept_ids: list[int],
    sample: list[Document],
    document_names: dict[str, list[str]],
    output_directory: Path,
) -> None:
    """`tokenizer` is the content of a tokenizer.json. Activation ranges are measured on `sample`."""
    ranges = measure_input_ranges(model.encoder, lambda: encode_sequences(model, sample, [], STUDENT_LAYOUT))
    encoder_graph = build_encoder_graph(model.encoder, model.embeddings[kept_ids], ranges)
    for name, graph in [("encoder", encoder_graph), *build_head_graphs(model.heads)]:
        write_atomic(output_directory / f"{name}.onnx", graph.SerializeToString())
    write_json(output_directory / "tokenizer.json", prune_tokenizer(tokenizer, kept_ids))
    write_json(output_directory / "documents.json", document_names)
    write_json(output_directory / "labels.json", model.inventories)
