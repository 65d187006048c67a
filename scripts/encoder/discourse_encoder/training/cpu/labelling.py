"""Labels English text with the teacher in shards, and stores its token vectors in one file."""

import logging
import os
import pickle
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from ...datasets import group_sequences
from ...decoding import decode_documents, encode_sequences
from ...files import write_atomic
from ...model.encoder import WIDTH
from ...schema import Document
from ..labelling import DistillationSet
from ..targets import Examples
from .english_teacher import LAYOUT, EnglishTeacher

logger = logging.getLogger(__name__)

# A shard is the work that an interruption can lose.
SHARD_TOKEN_COUNT = 8_000
# Each source's share of the labelled tokens. AMALGUM has GUM's genres.
SOURCE_WEIGHTS = {
    "en-amalgum.txt.gz": 10,
    "en-ewt.txt.gz": 4,
    "en-onestop.txt.gz": 3,
    "en-wikipedia.txt.gz": 2,
    "en.txt": 1,
}


def order_texts(documents: list[Document], random: Generator) -> list[Document]:
    """A random order in which any prefix has about the `SOURCE_WEIGHTS`, until a source runs out."""
    token_counts: Counter[str] = Counter()
    positions = {}
    for index in random.permutation(len(documents)).tolist():
        if (source := documents[index]["name"]) in SOURCE_WEIGHTS:
            token_counts[source] += len(documents[index]["ids"])
            positions[index] = token_counts[source] / SOURCE_WEIGHTS[source]
    return [documents[index] for index in sorted(positions, key=positions.__getitem__)]


def write_shard(
    documents: list[Document], vectors: Tensor, first_row: int, path: Path, vectors_path: Path
) -> None:
    """Writes `path` last, so rows that an interruption leaves in `vectors_path` are overwritten."""
    row = first_row
    for document in documents:
        document["store_offset"] = row
        row += len(document["ids"])
    with vectors_path.open("ab") as file:
        file.truncate(first_row * WIDTH * torch.half.itemsize)
        file.write(vectors.half().numpy().tobytes())
        file.flush()
        os.fsync(file)
    write_atomic(path, pickle.dumps(documents))


def label_corpus(
    teacher: EnglishTeacher, unlabelled: list[Document], token_count: int, directory: Path
) -> DistillationSet:
    """Labels text until `directory` has `token_count` vectors."""
    directory.mkdir(parents=True, exist_ok=True)
    vectors_path, row_count = directory / "vectors.float16", 0
    documents: list[Document] = []
    texts = order_texts(unlabelled, np.random.default_rng(1))
    for index, group in enumerate(group_sequences(texts, SHARD_TOKEN_COUNT)):
        path = directory / f"shard-{index}.pkl"
        if not path.exists():
            encoding = encode_sequences(teacher, group, [], LAYOUT)
            results = decode_documents(teacher, group, encoding, {})
            write_shard(results, encoding.vectors, row_count, path, vectors_path)
            logger.info("labelled %d of %d tokens", row_count + len(encoding.vectors), token_count)
        documents += pickle.loads(path.read_bytes())
        row_count += sum(len(document["ids"]) for document in group)
        if row_count >= token_count:
            break
    mapped = torch.from_file(str(vectors_path), shared=False, size=row_count * WIDTH, dtype=torch.half)
    examples = Examples([document for document in documents if len(document["edu_starts"]) > 1], [])
    return DistillationSet(examples, mapped.view(-1, WIDTH))
