"""The reference analysis for ports of the engine. It uses the exported files alone, without PyTorch."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray
from onnxruntime import InferenceSession

from .decisions import (
    LEVEL_BONUS,
    find_connective_spans,
    find_edu_starts,
    get_boundary_levels,
    select_nonexplicit,
    select_relations,
)
from .labels import parse_inventories
from .schema import BEGIN_EXPLICIT, END_TOKEN, START_TOKEN, Document, FloatArray, IntArray
from .tokenization import load_tokenizer, tokenize_text
from .trees import get_edu_bounds
from .windows import STUDENT_LAYOUT, get_windows

type Outputs = dict[str, NDArray[Any]]

GRAPH_NAMES = "encoder", "tokens", "pooling", "context", "splits", "relations"


class TextRange(TypedDict):
    """Offsets count UTF-16 code units, as in JavaScript. `end` is exclusive."""

    start: int
    end: int
    text: str


class Connective(TextRange):
    type: str
    sense: str


class Relation(TypedDict):
    """The tree node that joins the EDUs [first, boundary) and [boundary, end)."""

    first: int
    boundary: int
    end: int
    label: str
    coarseProbability: float
    nonExplicitSense: str  # at `boundary`, or "none"


class Analysis(TypedDict):
    ids: list[int]
    edus: list[TextRange]
    relations: list[Relation]
    connectives: list[Connective]


def convert_indices(values: ArrayLike) -> IntArray:
    return np.asarray(values, np.int32)


def count_code_units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def get_text_range(document: Document, start_token: int, end_token: int) -> TextRange:
    text, starts = document["text"], document["starts"]
    end = starts[end_token] if end_token < len(starts) else len(text)
    content, offset = text[starts[start_token] : end].rstrip(), count_code_units(text[: starts[start_token]])
    return {"start": offset, "end": offset + count_code_units(content), "text": content}


class ExportedModel:
    def __init__(self, directory: Path) -> None:
        self.inventories = parse_inventories((directory / "labels.json").read_text("utf-8"))
        self.tokenizer = load_tokenizer(directory / "tokenizer.json")
        self.sessions = {name: InferenceSession(directory / f"{name}.onnx") for name in GRAPH_NAMES}

    def run_graph(self, name: str, **inputs: NDArray[Any]) -> Outputs:
        session = self.sessions[name]
        output_names = [output.name for output in session.get_outputs()]
        return dict(zip(output_names, session.run(output_names, inputs), strict=True))

    def encode_tokens(self, document: Document) -> IntArray:
        """One window a call, since the 8-bit scale of the activations depends on the whole input."""
        parts = []
        for start, end, kept_start, kept_end in get_windows(document["paragraph"], STUDENT_LAYOUT):
            ids = convert_indices([START_TOKEN, *document["ids"][start:end], END_TOKEN])
            breaks = convert_indices([0, *document["paragraph"][start:end], 0])
            vectors = self.run_graph("encoder", ids=ids, roles=np.zeros_like(ids), breaks=breaks)["vectors"]
            parts.append(vectors[1 + kept_start - start : 1 + kept_end - start])
        return np.concatenate(parts)

    def encode_edus(self, document: Document, vectors: IntArray) -> Outputs:
        bounds = convert_indices(get_edu_bounds(document))
        pooled = self.run_graph("pooling", vectors=vectors, starts=bounds[:-1], ends=bounds[1:])["pooled"]
        breaks = convert_indices(document["paragraph"][document["edu_starts"]])
        return self.run_graph(
            "context", pooled=pooled, breaks=breaks, scheme=convert_indices([document["scheme"]])
        )

    def split_spans(self, projections: FloatArray, levels: IntArray) -> Iterator[tuple[int, int, int]]:
        """Top-down: (first, boundary, end) of each node. `levels` has an entry for each EDU."""
        open_spans = [(0, len(levels))]
        while open_spans:
            first, end = open_spans.pop()
            if end - first > 1:
                boundaries = np.arange(first + 1, end, dtype=np.int32)
                firsts, ends = np.full_like(boundaries, first), np.full_like(boundaries, end)
                scores = self.run_graph(
                    "splits", projections=projections, firsts=firsts, boundaries=boundaries, ends=ends
                )["scores"]
                boundary = int(boundaries[(scores + LEVEL_BONUS * levels[boundaries]).argmax()])
                yield first, boundary, end
                open_spans += [(first, boundary), (boundary, end)]

    def decode_relations(self, document: Document, vectors: IntArray) -> list[Relation]:
        """Sorted by boundary. Each sentence and each paragraph is one subtree."""
        edu_starts = document["edu_starts"]
        if len(edu_starts) < 2:
            return []
        context = self.encode_edus(document, vectors)
        levels = get_boundary_levels(document["paragraph"][edu_starts], document["sentence"][edu_starts])
        spans = sorted(self.split_spans(context["projections"], levels), key=lambda span: span[1])
        firsts, boundaries, ends = map(convert_indices, zip(*spans, strict=True))
        scheme = convert_indices([document["scheme"]])
        probabilities = self.run_graph(
            "relations", edus=context["edus"], firsts=firsts, boundaries=boundaries, ends=ends, scheme=scheme
        )["relations"]
        labels, coarse_probabilities = select_relations(probabilities, self.inventories)
        senses = select_nonexplicit(context["nonExplicitSenses"])
        return [
            {
                "first": first,
                "boundary": boundary,
                "end": end,
                "label": self.inventories["relations"][labels[index]][1],
                "coarseProbability": round(float(coarse_probabilities[index]), 4),
                "nonExplicitSense": self.inventories["nonexplicit"][senses[boundary]],
            }
            for index, (first, boundary, end) in enumerate(spans)
        ]

    def decode_connectives(self, document: Document, probabilities: Outputs) -> list[Connective]:
        tags = probabilities["connectiveTags"].argmax(-1)
        return [
            {
                **get_text_range(document, start, end),
                "type": "Explicit" if tags[start] == BEGIN_EXPLICIT else "AltLex",
                "sense": self.inventories["explicit_senses"][probabilities["explicitSenses"][start].argmax()],
            }
            for start, end in find_connective_spans(tags)
        ]

    def analyze_text(self, text: str, scheme: int) -> Analysis:
        """Each non-empty line of `text` is a paragraph."""
        document = tokenize_text(self.tokenizer, text) | {"text": text, "scheme": scheme}
        if not len(document["ids"]):
            return {"ids": [], "edus": [], "relations": [], "connectives": []}
        vectors = self.encode_tokens(document)
        probabilities = self.run_graph("tokens", vectors=vectors, scheme=convert_indices([scheme]))
        edu_flags = (probabilities["eduStarts"] > 0.5).astype(np.int8)
        document["edu_starts"] = find_edu_starts(edu_flags, document["paragraph"])
        document["sentence"] = (probabilities["sentenceStarts"] > 0.5).astype(np.int8)
        return {
            "ids": document["ids"].tolist(),
            "edus": [
                get_text_range(document, start, end) for start, end in pairwise(get_edu_bounds(document))
            ],
            "relations": self.decode_relations(document, vectors),
            "connectives": self.decode_connectives(document, probabilities),
        }
