"""Builds the label inventories, and converts labels to integer targets."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from .datasets import get_gold_documents
from .schema import IGNORE, Document, Inventories, Pair, TrainingSet

MIN_LABEL_COUNT = 3


def get_frequent_labels[Label: (str, tuple[int, str])](labels: Iterable[Label]) -> list[Label]:
    return sorted(label for label, count in Counter(labels).items() if count >= MIN_LABEL_COUNT and label)


def build_inventories(train: TrainingSet, classes: dict[str, str]) -> Inventories:
    def get_class(label: str) -> str:
        return classes.get(label) or classes.get(label.rsplit(".", 1)[0], "")

    documents = get_gold_documents(train)
    relations = (
        (document["scheme"], label) for document in documents for label in document.get("labels", []) if label
    )
    explicit = (sense for document in documents for sense in document.get("explicit_sense", {}).values())
    nonexplicit = (sense for document in documents for sense in document.get("nonexplicit", {}).values())
    pair_labels = get_frequent_labels((pair["task"], pair["pair_label"].lower()) for pair in train["pairs"])
    pair_labels = [(task, label) for task, label in pair_labels if get_class(label)]
    return {
        "relations": get_frequent_labels(relations),
        "explicit_senses": get_frequent_labels(explicit),
        "nonexplicit": ["none", *get_frequent_labels(nonexplicit)],
        "pairs": pair_labels,
        "pair_classes": [get_class(label) for _, label in pair_labels],
    }


def parse_inventories(text: str) -> Inventories:
    """Reads the JSON form, which has lists in place of tuples."""
    inventories: Inventories = json.loads(text)
    inventories["relations"] = [(scheme, label) for scheme, label in inventories["relations"]]
    inventories["pairs"] = [(task, label) for task, label in inventories["pairs"]]
    return inventories


def get_target(inventory: Sequence[object], label: object) -> int:
    return inventory.index(label) if label in inventory else IGNORE


def add_document_targets(document: Document, inventories: Inventories) -> None:
    if "labels" in document:
        document["relation"] = np.array(
            [
                get_target(inventories["relations"], (document["scheme"], label))
                for label in document["labels"]
            ]
        )
    if "explicit_sense" in document:
        document["explicit_target"] = np.full(len(document["ids"]), IGNORE, np.int8)
        for token, sense in document["explicit_sense"].items():
            document["explicit_target"][token] = get_target(inventories["explicit_senses"], sense)
    if "nonexplicit" in document and "edu_starts" in document:
        document["nonexplicit_target"] = np.zeros(len(document["edu_starts"]), np.int8)
        for edu, sense in document["nonexplicit"].items():
            document["nonexplicit_target"][edu] = get_target(inventories["nonexplicit"], sense)


def add_pair_target(pair: Pair, inventories: Inventories) -> None:
    pair["pair_target"] = get_target(inventories["pairs"], (pair["task"], pair["pair_label"].lower()))
