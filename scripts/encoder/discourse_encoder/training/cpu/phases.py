"""The English teacher, labelling and the student. A repeated call continues from the files that exist."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer

from ...batching import Batch
from ...files import open_atomic
from ...labels import build_inventories
from ...model.network import save_model
from ...pretrained import PretrainedEncoder
from ...schema import Corpus, Document, IntArray
from ...windows import STUDENT_LAYOUT
from ..loop import LearningRates, Phase, Trainer
from ..options import CpuTrainingOptions, get_student_name
from ..phases import add_targets, report_scores
from ..scoring import score_model
from ..targets import create_training_batch
from ..teacher import augment_examples, create_gold_losses
from .english_teacher import LAYOUT, EnglishTeacher
from .labelling import label_corpus
from .student import create_trainer, load_initial_encoder
from .unpadded import UnpaddedModel

TEACHER_RATES = LearningRates(encoder=8e-5, layer_decay=0.9, heads=6e-4)
TEACHER_SEED = 1


class PretrainedModels(NamedTuple):
    teacher: PretrainedEncoder
    student: PretrainedEncoder
    tokenizers: tuple[Tokenizer, Tokenizer]  # the student's, and the teacher's


def create_teacher_batch(documents: list[Document], step: int) -> Batch[IntArray]:
    """One document, in a new order for each epoch. A masked window would miss the frozen layers' cache."""
    random = np.random.default_rng((TEACHER_SEED, step))
    epoch, position = divmod(step, len(documents))
    order = np.random.default_rng((TEACHER_SEED, epoch, 0)).permutation(len(documents))
    examples = augment_examples([documents[order[position]]], [], 0, random)
    return create_training_batch(examples, LAYOUT, random, mask_rate=0)


def prepare_teacher(teacher: EnglishTeacher, corpus: Corpus, epoch_count: int, directory: Path) -> None:
    weights_path, documents = directory / "teacher.pt", corpus["train"]["gum"]
    if weights_path.exists():
        teacher.eval().load_state_dict(torch.load(weights_path))
        return
    phase = Phase(
        create_batch=partial(create_teacher_batch, documents),
        compute_losses=create_gold_losses(teacher),
        rates=TEACHER_RATES,
        checkpoint_path=directory / "teacher.checkpoint",
    )
    Trainer(teacher, phase).run_steps(epoch_count * len(documents))
    report_scores(
        "teacher", score_model(teacher, {"gum_dev": corpus["evaluation"]["gum_dev"]}, LAYOUT), directory
    )
    with open_atomic(weights_path) as file:
        torch.save(teacher.state_dict(), file)


def train_models(
    corpus: Corpus, pretrained: PretrainedModels, directory: Path, options: CpuTrainingOptions
) -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)  # Arithmetic on denormal numbers is many times slower.
    inventories = build_inventories(corpus["train"], corpus["classes"])
    add_targets(corpus, inventories)

    # The student comes first, so that a wrong --initial-student fails at once.
    student = UnpaddedModel.from_pretrained(pretrained.student, inventories, dropout=0, head_dropout=0.05)
    if options.initial_student:
        load_initial_encoder(student, options.initial_student)

    teacher = EnglishTeacher.from_pretrained(pretrained.teacher, inventories, dropout=0.1, head_dropout=0.25)
    teacher.prepare_fine_tuning(pretrained.tokenizers)
    prepare_teacher(teacher, corpus, options.teacher_epochs, directory)
    data = label_corpus(teacher, corpus["unlabelled"], options.label_tokens, directory / "labels")

    name = get_student_name(len(student.encoder.layers))
    trainer = create_trainer(student, teacher.heads, data, corpus["train"], directory / f"{name}.checkpoint")
    trainer.run_steps(options.student_steps)
    save_model(student, directory / f"{name}.safetensors")
    report_scores(name, score_model(student, corpus["evaluation"], STUDENT_LAYOUT), directory)
