"""The student learns English documents from the teacher, and everything else from the gold alone."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
import torch.nn.functional as F
from torch import Tensor

from ...batching import Batch, pack_sequences
from ...model.heads import Heads
from ...model.network import move_batch
from ...schema import IntArray, TrainingSet
from ...windows import STUDENT_LAYOUT
from ..labelling import DistillationSet
from ..loop import LearningRates, Losses, Phase, Trainer
from ..options import TrainingOptions
from ..student import compute_distillation_losses, create_distillation_batch, get_store_rows
from ..targets import Examples, sample_items
from ..teacher import create_gold_losses, sample_gold_batch
from .unpadded import UnpaddedModel

RATES = LearningRates(encoder=2e-4, layer_decay=0.95, heads=1e-4)
SEED = 2
DOCUMENT_COUNT = 2
GOLD_STEP_INTERVAL, GOLD_BATCH_OPTIONS = 6, TrainingOptions(scale=0.25)
REGRESSION_DOCUMENT_COUNT, REGRESSION_PENALTY = 45, 30


def load_initial_encoder(student: UnpaddedModel, path: Path) -> None:
    """The heads come from the teacher, so the label inventories of `path` do not matter."""
    weights = safetensors.torch.load_file(path)
    student.encoder.load_state_dict(
        {name: weights[f"encoder.{name}"] for name in student.encoder.state_dict()}
    )


@torch.no_grad()
def fit_projection(student: UnpaddedModel, data: DistillationSet) -> None:
    """A ridge regression onto the teacher's vectors, so that its heads work from the first step."""
    documents = data.examples.documents[:REGRESSION_DOCUMENT_COUNT]
    states = student.compute_states(move_batch(pack_sequences(documents, [], STUDENT_LAYOUT), student.device))
    inputs, targets = F.pad(states, (0, 1), value=1).double(), data.teacher_vectors[get_store_rows(documents)]
    penalty = REGRESSION_PENALTY * torch.eye(inputs.shape[1])
    solution = torch.linalg.solve(inputs.T @ inputs + penalty, inputs.T @ targets.double())
    student.encoder.projection[0].load_state_dict({"weight": solution[:-1].T, "bias": solution[-1]})


def create_batch(data: DistillationSet, train: TrainingSet, step: int) -> Batch[IntArray]:
    random = np.random.default_rng((SEED, step))
    if (step + 1) % GOLD_STEP_INTERVAL == 0:
        return sample_gold_batch(train, STUDENT_LAYOUT, GOLD_BATCH_OPTIONS, random)
    documents = sample_items(random, data.examples.documents, DOCUMENT_COUNT)
    return create_distillation_batch(Examples(documents, []), random)


def create_losses(
    student: UnpaddedModel, teacher_heads: Heads, data: DistillationSet
) -> Callable[[Batch[Tensor]], Losses]:
    distil = partial(compute_distillation_losses, student, teacher_heads, data.teacher_vectors)
    compute_gold_losses = create_gold_losses(student)
    return lambda batch: distil(batch) if "store_index" in batch else compute_gold_losses(batch)


def create_trainer(
    student: UnpaddedModel, teacher_heads: Heads, data: DistillationSet, train: TrainingSet, path: Path
) -> Trainer:
    """`path` is that of the checkpoint."""
    if not path.exists():  # The checkpoint would replace both.
        student.heads.load_state_dict(teacher_heads.state_dict())
        fit_projection(student, data)
    losses = create_losses(student, teacher_heads, data)
    return Trainer(student, Phase(partial(create_batch, data, train), losses, RATES, path))
