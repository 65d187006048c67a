"""The training step: the teacher, labelling, and then each student. It reads the bundle's files alone."""

import json
import logging
from pathlib import Path

import torch

from ..bundle import load_corpus, load_encoder
from ..datasets import get_labelled_datasets, has_documents, has_pairs
from ..files import open_atomic, write_atomic
from ..labels import add_document_targets, add_pair_target, build_inventories
from ..model.network import DiscourseModel, save_model
from ..schema import Corpus, Inventories
from ..windows import STUDENT_LAYOUT, TEACHER_LAYOUT, fit_pair
from .labelling import label_corpus
from .options import TrainingOptions, get_student_name
from .scoring import Scores, score_model
from .student import train_student
from .teacher import train_teacher

logger = logging.getLogger(__name__)


def add_targets(corpus: Corpus, inventories: Inventories) -> None:
    for dataset in get_labelled_datasets(corpus):
        if has_pairs(dataset):
            for pair in dataset:
                add_pair_target(pair, inventories)
                fit_pair(pair)
        elif has_documents(dataset):
            for document in dataset:
                add_document_targets(document, inventories)
    for document in corpus["train"]["silver"]:
        # GDTB's senses transfer to Portuguese words, so only Turkish keeps the linear engine's.
        if document["language"] == "pt":
            del document["explicit_target"]


def create_model(
    path: Path, inventories: Inventories, *, dropout: float, head_dropout: float
) -> DiscourseModel:
    pretrained, vocabulary_index = load_encoder(path)
    model = DiscourseModel.from_pretrained(
        pretrained, inventories, dropout=dropout, head_dropout=head_dropout
    )
    model.register_buffer("vocabulary_index", vocabulary_index, persistent=False)
    return model


def report_scores(name: str, scores: dict[str, Scores], output_directory: Path) -> None:
    for dataset, figures in scores.items():
        logger.info("%s %s %s", name, dataset, " ".join(f"{key} {value}" for key, value in figures.items()))
    content = json.dumps(scores, indent=1)
    write_atomic(output_directory / f"{name}.scores.json", content.encode())


def prepare_teacher(
    teacher: DiscourseModel, corpus: Corpus, options: TrainingOptions, output_directory: Path
) -> None:
    """Trains `teacher` or loads its trained weights, and exits if its score is too low to distil."""
    weights_path = output_directory / "teacher.pt"
    if weights_path.exists():
        teacher.eval().load_state_dict(torch.load(weights_path, teacher.device))
    else:
        train_teacher(teacher, corpus["train"], options, output_directory / "teacher.checkpoint")
        with open_atomic(weights_path) as file:
            torch.save(teacher.state_dict(), file)
    if teacher.device.type == "cuda":
        teacher.encoder.half()
    scores = score_model(teacher, corpus["evaluation"], TEACHER_LAYOUT)
    report_scores("teacher", scores, output_directory)
    if (full := scores["gum_dev"]["full"]) < options.minimum_full:
        raise SystemExit(f"teacher diverged: Parseval Full {full} < --minimum-full {options.minimum_full}")
    torch.cuda.empty_cache()


def train_models(bundle_directory: Path, output_directory: Path, options: TrainingOptions) -> None:
    torch.manual_seed(0)
    torch.set_float32_matmul_precision("high")
    corpus = load_corpus(bundle_directory)
    inventories = build_inventories(corpus["train"], corpus["classes"])
    add_targets(corpus, inventories)

    device = "cuda" if torch.cuda.is_available() else "cpu"
    teacher = create_model(
        bundle_directory / options.teacher, inventories, dropout=0.1, head_dropout=0.25
    ).to(device)
    prepare_teacher(teacher, corpus, options, output_directory)
    data, teacher_heads = label_corpus(teacher, corpus, options), teacher.heads
    del teacher  # Frees the encoder's GPU memory.

    student = create_model(bundle_directory / "student", inventories, dropout=0.0, head_dropout=0.05).to(
        device
    )
    student.heads.load_state_dict(teacher_heads.state_dict())
    for layer_count, seconds in zip(options.student_layers, options.student_seconds, strict=True):
        name = get_student_name(layer_count)
        checkpoint_path = output_directory / f"{name}.checkpoint"
        student.keep_layers(layer_count)
        train_student(student, teacher_heads, data, options, seconds=seconds, checkpoint_path=checkpoint_path)
        save_model(student, output_directory / f"{name}.safetensors")
        report_scores(name, score_model(student, corpus["evaluation"], STUDENT_LAYOUT), output_directory)
