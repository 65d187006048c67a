"""Model-labelled connectives and senses from the linear engine, which learnt them from lexicons."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, zip_longest
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from ..schema import Document
from ..tokenization import tokenize_text
from .annotations import PdtbRelation, add_senses, normalize_sense
from .command import analyze_with_linear_engine

DOCUMENT_COUNT = 240
MIN_TEXT_LENGTH = 1000


def sample_texts(unlabelled: list[Document], language: str) -> list[str]:
    """Takes a random text from each source file in turn."""
    texts_by_source = defaultdict(list)
    for document in unlabelled:
        text = document["text"]
        # The command's offsets count UTF-16 code units, which equal Python's only up to U+FFFF.
        if document["language"] == language and len(text) > MIN_TEXT_LENGTH and max(text) <= "\uffff":
            texts_by_source[document["name"]].append(text)
    random = np.random.default_rng(0)
    shuffled = [
        [texts[index] for index in random.permutation(len(texts))] for texts in texts_by_source.values()
    ]
    return [text for text in chain.from_iterable(zip_longest(*shuffled)) if text][:DOCUMENT_COUNT]


def label_connectives(tokenizer: Tokenizer, unlabelled: list[Document], language: str) -> Iterator[Document]:
    texts = sample_texts(unlabelled, language)
    with tempfile.TemporaryDirectory() as directory:
        for index, text in enumerate(texts):
            Path(directory, f"{index:04}.txt").write_bytes(text.encode())
        analyses = analyze_with_linear_engine(Path(directory), language)
    for text, analysis in zip(texts, analyses, strict=True):
        relations = [
            PdtbRelation(
                kind=relation["type"],
                sense=normalize_sense(relation["sense"]),
                connective=[(part["start"], part["end"]) for part in relation["connective"]],
            )
            for relation in analysis["senses"]
            if relation["connective"] and relation["sense"]
        ]
        document = tokenize_text(tokenizer, text) | {"language": language}
        add_senses(document, relations)
        yield document
