"""Reads CSTNews's RSTTool files."""

from pathlib import Path

from tokenizers import Tokenizer

from ..schema import CSTN, Document
from ..tokenization import tokenize_text
from ..trees import TreeNode
from .annotations import add_tree
from .command import convert_tree


def read_cstnews(tokenizer: Tokenizer, path: Path) -> Document | None:
    """Returns None if the file's relations do not join all its EDUs into one tree."""
    tree = convert_tree(path)
    nodes = [
        TreeNode(
            first=relation["left"][0],
            boundary=relation["boundary"],
            end=relation["right"][1] + 1,
            label=f"{relation['nuclearity']}:{relation['relation'].removesuffix('-e')}",
        )
        for relation in tree["relations"]
    ]
    if len(nodes) != len(tree["units"]) - 1:
        return None
    document = tokenize_text(tokenizer, tree["text"])
    document.update({"name": tree["name"], "language": "pt", "scheme": CSTN, "text": tree["text"]})
    add_tree(document, [unit["start"] for unit in tree["units"]], nodes)
    return document
