"""Reads the .tok and .rels files of the DISRPT shared task."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from ..schema import BEGIN_EXPLICIT, CSTN, GUM, INSIDE_EXPLICIT, PDTB, Document, IntArray, Pair
from ..tokenization import find_tokens, tokenize_text
from .annotations import normalize_sense
from .detokenization import detokenize_words
from .pairs import PairMetadata, PairUnit, create_pair

DOCUMENT_HEADER = re.compile(r"(?m)^# newdoc.*\n")
GAP_MARKER = "<*>"


def read_document_names(tok_path: Path) -> list[str]:
    return re.findall(r"# newdoc id = (.*)", tok_path.read_text("utf-8"))


def get_rst_scheme(path: Path) -> int:
    return CSTN if "cstn" in path.name else GUM


def parse_tagged_words(block: str) -> tuple[list[str], list[str]]:
    """A multiword token keeps its surface form, and takes the tag of its first part."""
    words, tags = [], []
    multiword_end, needs_tag = 0, False
    for cells in (line.split("\t") for line in block.split("\n") if line[:1].isdigit()):
        if "-" in cells[0]:
            words.append(cells[1])
            multiword_end, needs_tag = int(cells[0].split("-")[1]), True
        elif cells[0].isdigit() and int(cells[0]) > multiword_end:
            words.append(cells[1])
            tags.append(cells[-1])
        elif needs_tag:
            tags.append(cells[-1])
            needs_tag = False
    return words, tags


def get_connective_tags(word_tags: list[str], word_bounds: IntArray, token_count: int) -> IntArray:
    token_tags = np.zeros(token_count, np.int8)
    for index, tag in enumerate(word_tags):
        start, end = word_bounds[index : index + 2]
        if start < end and re.search("=[BI]-", tag):
            token_tags[start:end] = INSIDE_EXPLICIT
            token_tags[start] = BEGIN_EXPLICIT if "=B-" in tag else INSIDE_EXPLICIT
    return token_tags


def read_tok(tokenizer: Tokenizer, path: Path, language: str) -> Iterator[Document]:
    """Documents without paragraph breaks: with connectives for a PDTB corpus, otherwise with EDUs."""
    for block in DOCUMENT_HEADER.split(path.read_text("utf-8"))[1:]:
        words, tags = parse_tagged_words(block)
        if set("".join(words[:50])) == {"_"}:  # GUM's Reddit documents have underscores for text.
            continue
        text, word_offsets = detokenize_words(words)
        document = tokenize_text(tokenizer, text) | {"language": language, "scheme": get_rst_scheme(path)}
        bounds = find_tokens(document, [*word_offsets, len(text)])
        if ".pdtb." in path.name:
            document["connective"] = get_connective_tags(tags, bounds, len(document["ids"]))
        else:
            document["edu_starts"] = np.unique(
                [bounds[index] for index, tag in enumerate(tags) if "=B-" in tag]
            )
        yield document


def parse_ranges(cell: str) -> list[int]:
    """Expands a cell such as "3-5,9"."""
    ranges = (part.split("-") for part in cell.split(","))
    return [number for bounds in ranges for number in range(int(bounds[0]), int(bounds[-1]) + 1)]


def split_words(cell: str) -> list[str]:
    return [word for word in cell.split(" ") if word != GAP_MARKER]


def parse_units(row: dict[str, str]) -> tuple[dict[int, str], list[PairUnit]]:
    """Returns the words by number, and the two units. In some rows the ranges and words differ in length."""
    words: dict[int, str] = {}
    units = []
    for side in 1, 2:
        numbers, context = parse_ranges(row[f"unit{side}_toks"]), parse_ranges(row[f"s{side}_toks"])
        context_words = split_words(row[f"unit{side}_sent"])
        units.append(PairUnit(numbers, context if len(context) == len(context_words) else numbers))
        words.update(zip(units[-1].context, context_words, strict=False))
    for side, unit in enumerate(units, 1):
        words.update(zip(unit.words, split_words(row[f"unit{side}_txt"]), strict=False))
    return words, units


def read_rels(tokenizer: Tokenizer, path: Path, language: str) -> Iterator[Pair]:
    task = PDTB if ".pdtb." in path.name else get_rst_scheme(path)
    # Only GDTB's `dir` follows the sense. In the other PDTB corpora it is the argument order.
    has_direction = task != PDTB or ".gum" in path.name or ".gentle" in path.name
    header, *rows = (line.split("\t") for line in path.read_text("utf-8").split("\n") if line)
    for row in (dict(zip(header, cells, strict=False)) for cells in rows if "GUM_reddit" not in cells[0]):
        metadata = PairMetadata(
            name=row["doc"],
            language=language,
            task=task,
            label=normalize_sense(re.split("[;,]", row["orig_label"])[0].removesuffix("-e")),
            direction=1 + (row["dir"] == "1>2") if has_direction else 0,
        )
        yield create_pair(tokenizer, *parse_units(row), metadata) | {"pair_class": row["label"]}
