"""Reads every corpus, and divides it into training and evaluation sets."""

import json
from pathlib import Path

from tokenizers import Tokenizer

from ..schema import Corpus, Dataset, Document, TokenSequence, TrainingSet
from .cstnews import read_cstnews
from .disrpt import read_document_names, read_rels, read_tok
from .gum import read_gum
from .silver import label_connectives
from .ted_mdb import read_talk
from .unlabelled import read_unlabelled

# The talks are translations of each other, so the same one is held out in every language.
HELD_OUT_TALK = "1927"
TED_LANGUAGES = ("English", "eng", "en"), ("Portuguese", "por", "pt"), ("Turkish", "tur", "tr")
DISRPT_DEV_LANGUAGES = {
    "eng.erst.gum": "en",
    "eng.pdtb.gum": "en",
    "por.rst.cstn": "pt",
    "por.pdtb.crpc": "pt",
}
SILVER_LANGUAGES = "pt", "tr"
GUM_CALIBRATION_COUNT, CSTNEWS_CALIBRATION_STRIDE = 12, 10


def select_calibration_names(gum_names: list[str], cstnews_names: list[str]) -> set[str]:
    """GUM documents at even steps through its genres, and whole CSTNews stories."""
    gum_names = sorted(gum_names)
    step = len(gum_names) / GUM_CALIBRATION_COUNT
    selected = {gum_names[int((index + 0.5) * step)] for index in range(GUM_CALIBRATION_COUNT)}
    stories = sorted({name.split("_")[1] for name in cstnews_names})[2::CSTNEWS_CALIBRATION_STRIDE]
    return selected | {name for name in cstnews_names if name.split("_")[1] in stories}


def partition_by_name[Item: TokenSequence](
    items: list[Item], names: set[str]
) -> tuple[list[Item], list[Item]]:
    """The items whose name is not in `names`, and those whose name is."""
    return [item for item in items if item["name"] not in names], [
        item for item in items if item["name"] in names
    ]


class CorpusBuilder:
    def __init__(self, tokenizer: Tokenizer, directory: Path) -> None:
        self.tokenizer, self.directory = tokenizer, directory
        self.train: TrainingSet = {"gum": [], "cstn": [], "ted": [], "pairs": [], "silver": []}
        self.evaluation: dict[str, Dataset] = {}

    def get_disrpt_path(self, corpus_name: str, suffix: str) -> Path:
        return self.directory / "disrpt" / corpus_name / f"{corpus_name}_{suffix}"

    def add_gum(self) -> None:
        dev_names = read_document_names(self.get_disrpt_path("eng.erst.gum", "dev.tok"))
        dev_documents = []
        for path in sorted(self.directory.glob("gum*/dep/*.conllu")):
            document, pairs = read_gum(self.tokenizer, path)
            if path.stem in dev_names:
                dev_documents.append(document)
            else:
                self.train["gum"].append(document)
                self.train["pairs"] += pairs
        self.evaluation["gum_dev"] = dev_documents

    def read_cstnews_split(self, split: str) -> list[Document]:
        names = read_document_names(self.get_disrpt_path("por.rst.cstn", f"{split}.tok"))
        paths = (self.directory / f"cstnews/rs3/{name}.rs3" for name in names)
        documents = (read_cstnews(self.tokenizer, path) for path in paths if path.exists())
        return [document for document in documents if document]

    def add_cstnews(self) -> None:
        self.train["cstn"] = self.read_cstnews_split("train")
        self.train["pairs"] += read_rels(
            self.tokenizer, self.get_disrpt_path("por.rst.cstn", "train.rels"), "pt"
        )
        self.evaluation["cstn_dev"] = self.read_cstnews_split("dev")

    def add_ted_mdb(self) -> None:
        for directory_name, prefix, language in TED_LANGUAGES:
            paths = sorted((self.directory / "ted-mdb" / directory_name / "ann/01").iterdir())
            talks = [read_talk(self.tokenizer, path, language) for path in paths]
            rels_path = self.get_disrpt_path(f"{prefix}.pdtb.tedm", "dev.rels")
            pairs = list(read_rels(self.tokenizer, rels_path, language))
            names = {item["name"] for item in (*talks, *pairs) if HELD_OUT_TALK in item["name"]}
            talks, self.evaluation[f"{prefix}_talk_ted"] = partition_by_name(talks, names)
            pairs, self.evaluation[f"{prefix}_talk_pairs"] = partition_by_name(pairs, names)
            self.train["ted"] += talks
            self.train["pairs"] += pairs

    def hold_out_calibration(self) -> None:
        """Confidence is calibrated on training documents that neither teacher nor student has seen."""
        train = self.train
        names = select_calibration_names(
            [document["name"] for document in train["gum"]], [document["name"] for document in train["cstn"]]
        )
        train["gum"], self.evaluation["gum_calibration"] = partition_by_name(train["gum"], names)
        train["cstn"], self.evaluation["cstn_calibration"] = partition_by_name(train["cstn"], names)
        train["pairs"], _ = partition_by_name(train["pairs"], names)

    def add_disrpt_dev(self) -> None:
        for name, language in DISRPT_DEV_LANGUAGES.items():
            tok_path, rels_path = (
                self.get_disrpt_path(name, "dev.tok"),
                self.get_disrpt_path(name, "dev.rels"),
            )
            self.evaluation[tok_path.name] = list(read_tok(self.tokenizer, tok_path, language))
            self.evaluation[rels_path.name] = list(read_rels(self.tokenizer, rels_path, language))

    def add_labelled(self) -> None:
        self.add_gum()
        self.add_cstnews()
        self.add_ted_mdb()
        self.hold_out_calibration()
        self.add_disrpt_dev()


def build_corpus(tokenizer: Tokenizer, directory: Path) -> Corpus:
    builder = CorpusBuilder(tokenizer, directory)
    builder.add_labelled()
    evaluation_texts = (item.get("text", "") for dataset in builder.evaluation.values() for item in dataset)
    unlabelled = read_unlabelled(tokenizer, directory / "text", evaluation_texts)
    for language in SILVER_LANGUAGES:
        builder.train["silver"] += label_connectives(tokenizer, unlabelled, language)
    return {
        "train": builder.train,
        "evaluation": builder.evaluation,
        "unlabelled": unlabelled,
        "classes": json.loads((directory / "disrpt/mapping_disrpt25.json").read_bytes()),
    }
