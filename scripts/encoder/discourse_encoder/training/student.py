"""Distils the teacher's token vectors and every head's distribution into a student."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from numpy.random import Generator
from torch import Tensor

from ..batching import Batch
from ..model.heads import Heads
from ..model.network import DiscourseModel
from ..schema import IntArray, TokenSequence
from ..windows import STUDENT_LAYOUT
from .labelling import DistillationSet
from .loop import LearningRates, Losses, Phase, Trainer, get_masked_mean, seed_by_step
from .options import TrainingOptions
from .targets import Examples, create_training_batch, sample_items

RATES = LearningRates(encoder=4e-4, layer_decay=0.97, heads=3e-4)
TEMPERATURE = 2.0
VECTOR_LOSS_WEIGHT = 2
# EDUs are decided first, and an error in them affects every later decision.
DIVERGENCE_WEIGHTS = {"unit": 2.5, "connective": 1.5}
# The contents of a batch at scale 1.
DOCUMENT_COUNT, PAIR_COUNT = 40, 160
MASK_RATE = 0.02


def get_store_rows(sequences: Sequence[TokenSequence]) -> IntArray:
    return np.concatenate([item["store_offset"] + np.arange(len(item["ids"])) for item in sequences])


def create_distillation_batch(examples: Examples, random: Generator) -> Batch[IntArray]:
    batch = create_training_batch(examples, STUDENT_LAYOUT, random, MASK_RATE)
    return batch | {"store_index": get_store_rows([*examples.documents, *examples.pairs])}


def sample_distillation_batch(
    examples: Examples, options: TrainingOptions, random: Generator
) -> Batch[IntArray]:
    documents = sample_items(random, examples.documents, options.scale_count(DOCUMENT_COUNT, minimum=1))
    pairs = sample_items(random, examples.pairs, options.scale_count(PAIR_COUNT, minimum=2))
    return create_distillation_batch(Examples(documents, pairs), random)


def compute_distillation_losses(
    student: DiscourseModel, teacher_heads: Heads, stored_vectors: Tensor, batch: Batch[Tensor]
) -> Losses:
    """The batch's targets only select the positions to score."""
    vectors, teacher_vectors = student.encode_tokens(batch), stored_vectors[batch["store_index"]].float()
    with torch.no_grad():
        teacher_logits = teacher_heads(teacher_vectors, batch)
    losses = {"vectors": VECTOR_LOSS_WEIGHT * F.mse_loss(vectors, teacher_vectors)}
    for name, scores in student.heads(vectors, batch).items():
        expected = (teacher_logits[name] / TEMPERATURE).log_softmax(-1)
        divergence = (expected.exp() * (expected - (scores / TEMPERATURE).log_softmax(-1))).sum(-1)
        weight = DIVERGENCE_WEIGHTS.get(name, 1) * TEMPERATURE
        losses[name] = weight * get_masked_mean(divergence, batch["targets"][name])
    return losses


def train_student(
    student: DiscourseModel,
    teacher_heads: Heads,
    data: DistillationSet,
    options: TrainingOptions,
    *,
    seconds: float,
    checkpoint_path: Path,
) -> None:
    if options.compile:
        for layer in student.encoder.layers:
            layer.compile(dynamic=True)
    phase = Phase(
        create_batch=seed_by_step(
            partial(sample_distillation_batch, data.examples, options), seed=len(student.encoder.layers)
        ),
        compute_losses=partial(compute_distillation_losses, student, teacher_heads, data.teacher_vectors),
        rates=RATES,
        checkpoint_path=checkpoint_path,
    )
    Trainer(student, phase).run_phase(seconds, options.workers)
