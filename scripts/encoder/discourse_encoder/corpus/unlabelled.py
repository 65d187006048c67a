"""Reads the unlabelled text in chunks of about 1,000 tokens."""

import gzip
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from tokenizers import Tokenizer

from ..schema import Document
from ..tokenization import tokenize_text
from .disrpt import DOCUMENT_HEADER

# In characters.
CHUNK_LENGTH, MAX_CHUNK_LENGTH, MIN_LAST_CHUNK_LENGTH = 4200, 4800, 200
MAX_PARAGRAPH_LENGTH, OPENING_LENGTH = 2500, 60
# 400 to 1,100 characters that end with a sentence, where there are such.
PARAGRAPH_PART = re.compile(rf"\S.{{0,700}}?.{{400}}[.!?] |\S.{{0,{MAX_PARAGRAPH_LENGTH}}}")


def split_article(article: str) -> Iterator[str]:
    """Chunks that end at paragraph breaks."""
    chunk = ""
    for line in article.split("\n"):
        for paragraph in PARAGRAPH_PART.findall(line) if len(line) > MAX_PARAGRAPH_LENGTH else [line]:
            if len(chunk) + len(paragraph) > MAX_CHUNK_LENGTH or len(chunk) > CHUNK_LENGTH:
                yield chunk
                chunk = ""
            if paragraph.strip():
                chunk += f"{paragraph.strip()}\n\n"
    if len(chunk) > MIN_LAST_CHUNK_LENGTH:
        yield chunk


def read_chunks(path: Path) -> Iterator[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        content = file.read()
    for article in DOCUMENT_HEADER.split(content):
        yield from split_article(article)


def get_sentence_openings(text: str) -> set[str]:
    sentences = re.split(r"(?<=[.!?])\s+", text)
    return {sentence[:OPENING_LENGTH] for sentence in sentences if len(sentence) >= OPENING_LENGTH}


def read_unlabelled(tokenizer: Tokenizer, directory: Path, evaluation_texts: Iterable[str]) -> list[Document]:
    """Leaves out every chunk that shares a sentence opening with one of `evaluation_texts`."""
    excluded = {opening for text in evaluation_texts for opening in get_sentence_openings(text)}
    return [
        tokenize_text(tokenizer, chunk) | {"text": chunk, "language": path.name[:2], "name": path.name}
        for path in sorted(directory.glob("*.gz")) + sorted(directory.glob("ntrex/*.txt"))
        for chunk in read_chunks(path)
        if chunk.strip() and excluded.isdisjoint(get_sentence_openings(chunk))
    ]
