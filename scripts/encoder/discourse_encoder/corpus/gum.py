"""Reads GUM: the text and EDUs from CoNLL-U, the tree from .dis, and GDTB's senses from pipe files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from ..schema import GUM, PDTB, Document, IntArray, Pair
from ..tokenization import find_tokens, get_nonspace_offsets, tokenize_text
from ..trees import TreeNode
from .annotations import PdtbRelation, Span, add_senses, add_tree, normalize_sense, parse_pdtb_spans
from .pairs import PairMetadata, PairUnit, create_pair

DIS_NODE = re.compile(r"\( (\w)\w+ \((?:span (\d+) (\d+)|leaf (\d+))\)(?: \(rel2par ([\w-]+))?")
DISCOURSE_EDGE = re.compile(r"(?:^|;)([a-z-]+)(?:_m)?:(\d+)->(\d+)")


@dataclass
class Conllu:
    """Words are numbered through the document. A rank is a position among the non-space characters."""

    text: str = ""
    words: dict[int, str] = field(default_factory=dict)
    word_ranks: list[int] = field(default_factory=list)
    word_sentences: list[int] = field(default_factory=list)
    sentences: list[list[int]] = field(default_factory=list)
    edu_first_words: list[int] = field(default_factory=list)
    edges: list[tuple[str, int, int]] = field(default_factory=list)  # relation, and EDU numbers from 1

    def get_unit(self, numbers: list[int]) -> PairUnit:
        sentence_indices = sorted({self.word_sentences[number] for number in numbers})
        return PairUnit(numbers, [number for index in sentence_indices for number in self.sentences[index]])


class DisNode(NamedTuple):
    nuclearity: str
    relation: str
    first: int
    end: int


class PairSource(NamedTuple):
    units: tuple[list[int], list[int]]
    task: int
    label: str
    direction: int


def parse_conllu(content: str) -> Conllu:
    conllu, separator, rank = Conllu(), "", 0
    for line in content.splitlines():
        cells = line.split("\t")
        if line == "# newpar":
            separator = "\n\n"
        elif line.startswith("# text = "):
            conllu.text += (separator if conllu.text else "") + line.removeprefix("# text = ")
            conllu.sentences.append([])
            separator = " "
        elif cells[0].isdigit():
            number = len(conllu.words)
            conllu.words[number] = cells[1]
            conllu.word_sentences.append(len(conllu.sentences) - 1)
            conllu.sentences[-1].append(number)
            conllu.word_ranks.append(rank)
            rank += len("".join(cells[1].split()))
            if match := re.search(r"Discourse=([^|]*)", cells[9]):
                conllu.edu_first_words.append(number)
                for relation, source, target in DISCOURSE_EDGE.findall(match[1]):
                    conllu.edges.append((relation, int(source), int(target)))
    return conllu


def parse_dis(content: str) -> list[TreeNode]:
    rows = iter(DIS_NODE.findall(content))
    nodes = []

    def read_node() -> DisNode:
        nuclearity, _, _, leaf, relation = next(rows)
        if leaf:
            return DisNode(nuclearity, relation, int(leaf) - 1, int(leaf))
        # A few files misstate a span, so it comes from the children.
        left, right = read_node(), read_node()
        name = right.relation if left.relation == "span" else left.relation
        nodes.append(TreeNode(left.first, left.end, right.end, f"{left.nuclearity}{right.nuclearity}:{name}"))
        return DisNode(nuclearity, relation, left.first, right.end)

    read_node()
    return nodes


def parse_gdtb(pipe_content: str, raw_text: str) -> Iterator[PdtbRelation]:
    """The spans are ranks, since `raw_text` has other spacing than the document."""
    raw_offsets = get_nonspace_offsets(raw_text)

    def parse_ranks(cell: str) -> list[Span]:
        ranks = (np.searchsorted(raw_offsets, span) for span in parse_pdtb_spans(cell))
        return [(int(start), int(end)) for start, end in ranks]

    for cells in (line.split("|") for line in pipe_content.splitlines() if line):
        arguments = parse_ranks(cells[14]), parse_ranks(cells[20])
        yield PdtbRelation(cells[0], normalize_sense(cells[8]), parse_ranks(cells[1]), arguments)


def convert_ranks(relation: PdtbRelation, nonspace_offsets: IntArray) -> PdtbRelation:
    connective, first, second = (
        [(int(nonspace_offsets[start]), int(nonspace_offsets[end - 1]) + 1) for start, end in spans]
        for spans in (relation.connective, *relation.arguments)
    )
    return PdtbRelation(relation.kind, relation.sense, connective, (first, second))


def find_rst_pairs(conllu: Conllu) -> Iterator[PairSource]:
    bounds = [*conllu.edu_first_words, len(conllu.words)]
    units = {edu: list(range(bounds[edu - 1], bounds[edu])) for edu in range(1, len(bounds))}
    for relation, source, target in conllu.edges:
        if relation == "same-unit":
            units[target] += units[source]
            units[source] = units[target]
    for relation, source, target in conllu.edges:
        if relation != "same-unit" and units[source] is not units[target]:
            yield PairSource(
                (sorted(units[source]), sorted(units[target])), GUM, relation, 1 + (source < target)
            )


def find_pdtb_pairs(conllu: Conllu, relations: list[PdtbRelation]) -> Iterator[PairSource]:
    word_ranks = np.array(conllu.word_ranks)
    for relation in relations:
        connective, first, second = (
            [number for span in spans for number in range(*np.searchsorted(word_ranks, span))]
            for spans in (relation.connective, *relation.arguments)
        )
        units = first, sorted({*connective, *second})  # DISRPT keeps the connective in Arg2.
        if relation.sense not in ("NoRel", "EntRel") and all(units):
            yield PairSource(units, PDTB, relation.sense, 1 + ("Arg1-as" in relation.sense))


def read_gum(tokenizer: Tokenizer, conllu_path: Path) -> tuple[Document, list[Pair]]:
    """Returns the document, and its RST and PDTB pairs as DISRPT's .rels files would have them."""
    name = conllu_path.stem
    dis_content, pipe_content, raw_text = (
        (conllu_path.parents[1] / "rst" / path).read_text("utf-8")
        for path in (f"lisp_binary/{name}.dis", f"gdtb/pdtb/gold/00/{name}", f"gdtb/pdtb/raw/00/{name}")
    )
    conllu = parse_conllu(conllu_path.read_text("utf-8"))
    relations = list(parse_gdtb(pipe_content, raw_text))
    nonspace_offsets = get_nonspace_offsets(conllu.text)
    word_offsets = nonspace_offsets[conllu.word_ranks]

    document = tokenize_text(tokenizer, conllu.text) | {"name": name, "language": "en", "text": conllu.text}
    document["sentence"] = np.zeros(len(document["ids"]), np.int8)
    document["sentence"][find_tokens(document, word_offsets[[words[0] for words in conllu.sentences]])] = 1
    add_tree(document, word_offsets[conllu.edu_first_words], parse_dis(dis_content))
    add_senses(document, (convert_ranks(relation, nonspace_offsets) for relation in relations))
    pairs = [
        create_pair(
            tokenizer,
            conllu.words,
            map(conllu.get_unit, units),
            PairMetadata(name, "en", task, label, direction),
        )
        for units, task, label, direction in [*find_rst_pairs(conllu), *find_pdtb_pairs(conllu, relations)]
    ]
    return document, pairs
