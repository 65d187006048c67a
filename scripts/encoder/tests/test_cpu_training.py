from itertools import count
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch
from tokenizers import Tokenizer, models, pre_tokenizers

from discourse_encoder.decoding import encode_sequences
from discourse_encoder.export.random_model import CONFIG, INVENTORIES, create_random_model
from discourse_encoder.model.network import save_model
from discourse_encoder.pretrained import PretrainedEncoder
from discourse_encoder.schema import (
    END_TOKEN,
    GUM,
    MASK_TOKEN,
    START_TOKEN,
    Corpus,
    Document,
    Inventories,
    Pair,
)
from discourse_encoder.tokenization import tokenize_text
from discourse_encoder.training import loop
from discourse_encoder.training.cpu import labelling, student
from discourse_encoder.training.cpu.phases import PretrainedModels, train_models
from discourse_encoder.training.cpu.retokenization import retokenize_window
from discourse_encoder.training.cpu.unpadded import UnpaddedModel
from discourse_encoder.training.options import CpuTrainingOptions
from discourse_encoder.trees import TreeNode, assign_tree
from discourse_encoder.windows import WindowLayout

SPECIAL_TOKENS = ["<s>", "<pad>", "</s>", "<unk>"]
SOURCE = Tokenizer(
    models.Unigram([(piece, -1.0) for piece in [*SPECIAL_TOKENS, "▁cat", "s", "▁sleep", "▁", "but", "."]], 3)
)
SOURCE.pre_tokenizer = pre_tokenizers.Metaspace()
TARGET = Tokenizer(
    models.WordPiece(
        {piece: index for index, piece in enumerate([*SPECIAL_TOKENS, "cats", "sl", "##eep", "but", "."])},
        unk_token="<unk>",
    )
)
TARGET.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
GENERATOR = torch.Generator().manual_seed(0)
EMBEDDINGS = torch.randn(10, CONFIG["width"], generator=GENERATOR)
VOCABULARY_INDEX = torch.arange(len(EMBEDDINGS))
TEXT = "cats sleep but cats sleep.\ncats sleep."


def create_document(name: str) -> Document:
    document = tokenize_text(SOURCE, TEXT) | {"text": TEXT, "name": name, "language": "tr"}
    nodes = [TreeNode(0, 1, 2, "NN:joint-list"), TreeNode(0, 2, 3, "NS:causal-cause")]
    assign_tree(document, np.array([0, 3, 9]), nodes)
    return document | {
        "connective": (np.arange(len(document["ids"])) == 3).astype(np.int8),
        "arguments": [],
        "explicit_sense": {3: "Comparison.Contrast"},
        "nonexplicit": {2: "EntRel"},
    }


def create_pair() -> Pair:
    return {
        "ids": np.array([4, 5, 6]),
        "paragraph": np.zeros(3, np.int8),
        "roles": np.array([1, 1, 2]),
        "scheme": GUM,
        "task": GUM,
        "direction": 1,
        "distance": 1,
        "pair_label": "causal-cause",
        "pair_class": "causal",
    }


def train_student(directory: Path) -> None:
    gold, pairs = [create_document("gold") for _ in range(6)], [create_pair() for _ in range(3)]
    corpus: Corpus = {
        "train": {"gum": gold[:2], "cstn": gold[2:3], "ted": gold[3:4], "silver": gold[4:5], "pairs": pairs},
        "evaluation": {"gum_dev": gold[5:], "pairs": pairs},
        "unlabelled": [create_document("en.txt") for _ in range(6)],
        "classes": {"causal-cause": "causal"},
    }
    embeddings = EMBEDDINGS[torch.arange(MASK_TOKEN + 1) % len(EMBEDDINGS)]
    encoders = (PretrainedEncoder(CONFIG | {"layer_count": size}, embeddings, {}) for size in (6, 1))
    pretrained = PretrainedModels(next(encoders), next(encoders), (SOURCE, TARGET))
    train_models(corpus, pretrained, directory, CpuTrainingOptions(1, label_tokens=60, student_steps=2))


def test_aligns_subwords_by_their_first_character() -> None:
    encoding = SOURCE.encode("cats sleep but")
    assert encoding.tokens == ["▁cat", "s", "▁sleep", "▁", "but"]
    window = retokenize_window([START_TOKEN, *encoding.ids, END_TOKEN], SOURCE, TARGET)
    assert TARGET.decode(window.ids.tolist()) == "<s> cats sl ##eep but </s>"
    assert window.rows.tolist() == [0, 1, 1, 2, 4, 4, 5]
    assert window.source_indices.tolist() == [0, 1, 3, 3, 4, 6]


def test_texts_are_english_and_ordered_by_source_weight() -> None:
    names = ["en-amalgum.txt.gz", "en-wikipedia.txt.gz", "tr.txt"] * 20
    ordered = labelling.order_texts(list(map(create_document, names)), np.random.default_rng(0))
    assert len(ordered) == 40
    assert [text["name"] for text in ordered[:12]].count("en-amalgum.txt.gz") == 10


def test_unpadded_model_computes_the_same_vectors() -> None:
    padded = create_random_model(EMBEDDINGS, VOCABULARY_INDEX)
    unpadded = UnpaddedModel(CONFIG, INVENTORIES, EMBEDDINGS, VOCABULARY_INDEX)
    unpadded.load_state_dict(padded.state_dict())
    inputs = [create_document("text")], [create_pair()], WindowLayout(row_length=10, spans_paragraphs=False)
    torch.testing.assert_close(
        encode_sequences(unpadded, *inputs).vectors, encode_sequences(padded, *inputs).vectors
    )


def test_initial_student_may_have_other_labels(tmp_path: Path, inventories: Inventories) -> None:
    initial = create_random_model(EMBEDDINGS, VOCABULARY_INDEX).half()
    save_model(initial, tmp_path / "initial")
    model = UnpaddedModel(CONFIG, inventories, EMBEDDINGS, VOCABULARY_INDEX)
    student.load_initial_encoder(model, tmp_path / "initial")
    torch.testing.assert_close(model.encoder.state_dict(), initial.float().encoder.state_dict())


def test_interrupted_training_gives_the_same_student(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(loop, "CPU_CHECKPOINT_INTERVAL_SECONDS", 0)
    monkeypatch.setattr(labelling, "SHARD_TOKEN_COUNT", 20)
    monkeypatch.setattr(student, "GOLD_STEP_INTERVAL", 2)
    complete, interrupted = tmp_path / "complete", tmp_path / "interrupted"
    train_student(complete)

    def interrupt_calls(owner: object, name: str) -> None:
        function, calls = getattr(owner, name), count(1)

        def call_function(*values: object) -> object:
            if next(calls) in (2, 5):
                raise KeyboardInterrupt
            return function(*values)

        monkeypatch.setattr(owner, name, call_function)

    # Before the second checkpoint of each model, and between the second shard's vectors and its labels.
    interrupt_calls(loop.Trainer, "save_checkpoint")
    interrupt_calls(labelling, "write_atomic")
    for _ in range(3):
        with pytest.raises(KeyboardInterrupt):
            train_student(interrupted)
    train_student(interrupted)

    for name in "labels/vectors.float16", "teacher.scores.json", "student-1.scores.json":
        assert (interrupted / name).read_bytes() == (complete / name).read_bytes()
    weights = (
        safetensors.torch.load_file(path / "student-1.safetensors") for path in (interrupted, complete)
    )
    torch.testing.assert_close(*weights, atol=0, rtol=0)
