"""Labels the unlabelled and the gold text with the teacher, and stores its token vectors for distillation."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from ..datasets import get_gold_documents, group_sequences, remove_paragraphs
from ..decoding import decode_documents, encode_sequences
from ..model.encoder import WIDTH
from ..model.network import DiscourseModel
from ..schema import CSTN, GUM, Corpus, Document, Pair, TokenSequence
from ..windows import STUDENT_LAYOUT, TEACHER_LAYOUT
from .derived_pairs import derive_pairs
from .options import TrainingOptions
from .targets import Examples

logger = logging.getLogger(__name__)

# In tokens, at scale 1.
STORE_CAPACITY, GROUP_TOKEN_LIMIT = 34_000_000, 90_000
# The probabilities of keeping a Wikipedia chunk, hiding paragraph breaks, and CSTNews labels for Portuguese.
WIKIPEDIA_RATE, PARAGRAPH_DROPOUT, CSTN_RATE = 0.7, 0.08, 0.65
LARGE_SOURCES = "wikipedia", "machado", "phpdoc", "wikiner"
# Sampling weights of documents.
GOLD_WEIGHT, SMALL_SOURCE_WEIGHT, LARGE_SOURCE_WEIGHT = 6, 2, 1
SMALL_SOURCE_EDUS_PER_PAIR, LARGE_SOURCE_EDUS_PER_PAIR = 6, 16


class VectorStore:
    """The teacher's token vectors, in one preallocated tensor."""

    def __init__(self, capacity: int, device: torch.device) -> None:
        self.vectors = torch.empty(capacity, WIDTH, dtype=torch.half, device=device)
        self.size = 0

    def add_vectors(self, sequences: Sequence[TokenSequence], vectors: Tensor) -> None:
        """Sets the `store_offset` of each sequence."""
        self.vectors[self.size : self.size + len(vectors)] = vectors
        for sequence in sequences:
            sequence["store_offset"] = self.size
            self.size += len(sequence["ids"])


@dataclass(frozen=True)
class DistillationSet:
    examples: Examples  # with each item repeated by its sampling weight
    teacher_vectors: Tensor


def select_unlabelled(documents: list[Document], random: Generator) -> list[Document]:
    selected = []
    for document in documents:
        if "wikipedia" not in document["name"] or random.random() < WIKIPEDIA_RATE:
            variant = remove_paragraphs(document) if random.random() < PARAGRAPH_DROPOUT else document
            uses_cstn = document["language"] == "pt" and random.random() < CSTN_RATE
            selected.append(variant | {"scheme": CSTN if uses_cstn else GUM})
    return selected


def has_large_source(document: Document) -> bool:
    return any(source in document["name"] for source in LARGE_SOURCES)


def get_source_weight(document: Document) -> int:
    return LARGE_SOURCE_WEIGHT if has_large_source(document) else SMALL_SOURCE_WEIGHT


class Labeller:
    def __init__(self, teacher: DiscourseModel, options: TrainingOptions) -> None:
        self.teacher = teacher
        self.random = np.random.default_rng(2)
        self.token_limit = int(GROUP_TOKEN_LIMIT * options.scale)
        self.store = VectorStore(int(STORE_CAPACITY * options.scale) // options.stride, teacher.device)

    def label_documents(self, documents: list[Document]) -> tuple[list[Document], list[Pair]]:
        """Returns a model-labelled copy of each document, and pairs that are derived from those."""
        results: list[Document] = []
        pairs: list[Pair] = []
        pending: list[tuple[Document, Document]] = []
        for group in group_sequences(documents, self.token_limit):
            encoding = encode_sequences(self.teacher, group, [], TEACHER_LAYOUT)
            pairs += self.sample_pairs(pending)  # The previous group's, while the GPU encodes this one.
            group_results = decode_documents(self.teacher, group, encoding, {})
            self.store.add_vectors(group_results, encoding.vectors)
            results += group_results
            pending = list(zip(group, group_results, strict=True))
        return results, pairs + self.sample_pairs(pending)

    def sample_pairs(self, labelled: list[tuple[Document, Document]]) -> list[Pair]:
        pairs: list[Pair] = []
        for source, result in labelled:
            edus_per_pair = (
                LARGE_SOURCE_EDUS_PER_PAIR if has_large_source(source) else SMALL_SOURCE_EDUS_PER_PAIR
            )
            count = len(result["edu_starts"]) // edus_per_pair
            pairs += derive_pairs(result, self.teacher.inventories, self.random, count)
        return pairs

    def store_pairs(self, pairs: list[Pair]) -> list[Pair]:
        """Returns as many of `pairs` as the store has room for."""
        stored: list[Pair] = []
        for group in group_sequences(pairs, self.token_limit):
            if self.store.size + 2 * self.token_limit > len(self.store.vectors):
                break
            self.store.add_vectors(group, encode_sequences(self.teacher, [], group, STUDENT_LAYOUT).vectors)
            stored += group
        return stored


def label_corpus(teacher: DiscourseModel, corpus: Corpus, options: TrainingOptions) -> DistillationSet:
    labeller, gold_pairs = Labeller(teacher, options), corpus["train"]["pairs"]
    unlabelled = select_unlabelled(corpus["unlabelled"][:: options.stride], labeller.random)
    gold = get_gold_documents(corpus["train"])[:: options.stride]
    sources = [
        *((document, get_source_weight(document)) for document in unlabelled),
        *((document, GOLD_WEIGHT) for document in gold),
        *((remove_paragraphs(document), get_source_weight(document)) for document in gold),
    ]
    results, derived_pairs = labeller.label_documents([document for document, _ in sources])
    logger.info("labelled %d documents, %.1fM tokens", len(results), labeller.store.size / 1e6)
    documents = [
        result
        for result, (_, weight) in zip(results, sources, strict=True)
        if len(result["edu_starts"]) > 1
        for _ in range(weight)
    ]
    labeller.random.shuffle(derived_pairs)
    pairs = labeller.store_pairs(gold_pairs[:: options.stride] + derived_pairs)
    logger.info("stored %d pairs; %.1fM vectors in all", len(pairs), labeller.store.size / 1e6)
    # The gold pairs come first, and have twice the weight.
    return DistillationSet(Examples(documents, pairs + pairs[: len(gold_pairs)]), labeller.store.vectors)
