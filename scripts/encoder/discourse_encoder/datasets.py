"""Selects documents and pairs from a corpus."""

from collections.abc import Iterable, Iterator
from typing import TypeGuard

import numpy as np

from .schema import (
    END_TOKEN,
    MASK_TOKEN,
    PADDING_TOKEN,
    START_TOKEN,
    UNKNOWN_TOKEN,
    Corpus,
    Dataset,
    Document,
    IntArray,
    Pair,
    TokenSequence,
    TrainingSet,
)


def has_pairs(dataset: Dataset) -> TypeGuard[list[Pair]]:
    return all("task" in item for item in dataset)


def has_documents(dataset: Dataset) -> TypeGuard[list[Document]]:
    return not has_pairs(dataset)


def get_gold_documents(train: TrainingSet) -> list[Document]:
    return train["gum"] + train["cstn"] + train["ted"]


def get_document_names(corpus: Corpus) -> dict[str, list[str]]:
    """The gold documents that training reads, whole or as pairs, and those held out for calibration."""
    train, evaluation = corpus["train"], corpus["evaluation"]
    partitions: dict[str, list[TokenSequence]] = {
        "training": [*get_gold_documents(train), *train["pairs"]],
        "calibration": [*evaluation["gum_calibration"], *evaluation["cstn_calibration"]],
    }
    return {partition: sorted({item["name"] for item in items}) for partition, items in partitions.items()}


def get_labelled_datasets(corpus: Corpus) -> list[Dataset]:
    train = corpus["train"]
    return [get_gold_documents(train), train["silver"], train["pairs"], *corpus["evaluation"].values()]


def get_sequences(corpus: Corpus) -> Iterator[TokenSequence]:
    for dataset in get_labelled_datasets(corpus):
        yield from dataset
    yield from corpus["unlabelled"]


def get_vocabulary(corpus: Corpus) -> IntArray:
    """The special tokens, and every token id that occurs in `corpus`."""
    special_ids = np.array([START_TOKEN, PADDING_TOKEN, END_TOKEN, UNKNOWN_TOKEN, MASK_TOKEN])
    ids = np.concatenate([special_ids, *(sequence["ids"] for sequence in get_sequences(corpus))])
    return np.flatnonzero(np.bincount(ids))


def group_sequences[Item: TokenSequence](sequences: Iterable[Item], token_limit: int) -> Iterator[list[Item]]:
    """Consecutive groups. Each ends with the sequence that brings it to `token_limit` tokens."""
    group: list[Item] = []
    token_count = 0
    for sequence in sequences:
        group.append(sequence)
        token_count += len(sequence["ids"])
        if token_count >= token_limit:
            yield group
            group, token_count = [], 0
    if group:
        yield group


def remove_paragraphs(document: Document) -> Document:
    """A copy of `document` as a single paragraph."""
    return document | {"paragraph": (np.arange(len(document["ids"])) == 0).astype(np.int8)}
