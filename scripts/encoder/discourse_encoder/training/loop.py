"""The optimisation loop. A phase runs for a given time on a GPU, and for a given number of steps on a CPU."""

import itertools
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from ..batching import Batch
from ..files import open_atomic
from ..model.network import DiscourseModel, move_batch
from ..schema import IGNORE, IntArray

type Sampler = Callable[[Generator], Batch[IntArray]]
type Losses = dict[str, Tensor]

logger = logging.getLogger(__name__)

CHECKPOINT_INTERVAL_SECONDS = 300
# Shorter, since a run on a CPU takes hours and is interrupted more often.
CPU_CHECKPOINT_INTERVAL_SECONDS = 200
WARMUP_FRACTION = 0.06
# Any other loss has weight 1.
LOSS_WEIGHTS = {
    "unit": 6,
    "sentence": 3,
    "connective": 6,
    "explicit": 0.4,
    "head": 0.2,
    "nonexplicit": 0.8,
    "argument": 1.5,
}


@dataclass(frozen=True)
class LearningRates:
    encoder: float  # of the top pretrained layer
    layer_decay: float  # the factor from each layer to the one below
    heads: float  # of every parameter that is not pretrained


@dataclass(frozen=True)
class Phase:
    # The batch depends on the step number alone, so resuming repeats no batch.
    create_batch: Callable[[int], Batch[IntArray]]
    compute_losses: Callable[[Batch[Tensor]], Losses]
    rates: LearningRates
    checkpoint_path: Path


def seed_by_step(sampler: Sampler, seed: int) -> Callable[[int], Batch[IntArray]]:
    return lambda step: sampler(np.random.default_rng((seed, step)))


class StepBatches(Dataset[Batch[IntArray]]):
    def __init__(self, phase: Phase) -> None:
        self.phase = phase

    def __getitem__(self, step: int) -> Batch[IntArray]:
        return self.phase.create_batch(step)


def load_batches(phase: Phase, first_step: int, worker_count: int) -> Iterator[Batch[IntArray]]:
    yield from DataLoader(
        StepBatches(phase),
        batch_size=None,
        sampler=itertools.count(first_step),
        num_workers=worker_count,
        collate_fn=lambda batch: batch,
        multiprocessing_context="fork" if worker_count else None,  # Workers inherit the corpus.
        generator=torch.Generator(),  # Dropout draws from the default generator.
    )


def get_masked_mean(losses: Tensor, targets: Tensor) -> Tensor:
    is_scored = targets != IGNORE
    return (losses * is_scored).sum() / is_scored.sum().clamp(min=1)


def create_optimizer(model: DiscourseModel, rates: LearningRates) -> torch.optim.AdamW:
    layer_count = len(model.encoder.layers)
    parameters_by_rate = defaultdict(list)
    for name, parameter in model.named_parameters():
        depth = int(name.split(".")[2]) + 1 if name.startswith("encoder.layers.") else 0
        is_pretrained = depth > 0 or name.startswith(("encoder.positions.", "encoder.input_norm."))
        rate = rates.encoder * rates.layer_decay ** (layer_count - depth) if is_pretrained else rates.heads
        parameters_by_rate[rate].append(parameter)
    groups = [{"params": parameters, "peak": rate} for rate, parameters in parameters_by_rate.items()]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def format_mean_losses(samples: list[dict[str, float]]) -> str:
    values = defaultdict(list)
    for name, value in itertools.chain.from_iterable(sample.items() for sample in samples):
        values[name].append(value)
    return " ".join(f"{name} {np.mean(losses):.3f}" for name, losses in values.items())


class LossLogger:
    """Logs the mean losses after each tenth of a phase."""

    def __init__(self, progress: float) -> None:
        self.next_progress = progress
        self.samples: list[dict[str, float]] = []
        self.token_count = 0

    def record_step(self, step: int, progress: float, losses: Losses, token_count: int) -> None:
        self.token_count += token_count
        if step % 10 == 1:  # Reading a loss waits for the GPU.
            self.samples.append({name: loss.item() for name, loss in losses.items()})
        if progress >= self.next_progress and self.samples:
            logger.info(
                "step %d, %.1fM tokens: %s", step, self.token_count / 1e6, format_mean_losses(self.samples)
            )
            self.next_progress += 0.1
            self.samples.clear()


class Trainer:
    """`progress` goes from 0 to 1, and sets the learning rates: a linear warm-up, then a linear decay."""

    def __init__(self, model: DiscourseModel, phase: Phase) -> None:
        self.model, self.phase = model, phase
        self.optimizer = create_optimizer(model, phase.rates)
        self.step, self.progress = 0, 0.0
        if phase.checkpoint_path.exists():
            self.load_checkpoint()

    def load_checkpoint(self) -> None:
        checkpoint = torch.load(self.phase.checkpoint_path, self.model.device)
        self.model.load_state_dict(checkpoint["model"])
        self.optimizer.load_state_dict(checkpoint["optimizer"])
        self.step, self.progress = checkpoint["step"], checkpoint["progress"]

    def save_checkpoint(self) -> None:
        states = {"model": self.model.state_dict(), "optimizer": self.optimizer.state_dict()}
        with open_atomic(self.phase.checkpoint_path) as file:
            torch.save(states | {"step": self.step, "progress": self.progress}, file)

    def run_step(self, batch: Batch[IntArray]) -> Losses:
        rate_factor = min(self.progress / WARMUP_FRACTION, (1 - self.progress) / (1 - WARMUP_FRACTION))
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * rate_factor
        losses = self.phase.compute_losses(move_batch(batch, self.model.device))
        torch.autograd.backward(
            torch.stack([LOSS_WEIGHTS.get(name, 1) * losses[name] for name in losses]).sum()
        )
        if nn.utils.clip_grad_norm_(self.model.parameters(), 1.0).isfinite():
            self.optimizer.step()
        self.optimizer.zero_grad()
        self.step += 1
        return losses

    def run_phase(self, seconds: float, worker_count: int) -> None:
        """A resumed phase spreads the rest of its schedule over `seconds`."""
        first_step, initial_progress = self.step, self.progress
        batches, loss_logger = (
            load_batches(self.phase, first_step, worker_count),
            LossLogger(initial_progress),
        )
        start_time = checkpoint_time = time.monotonic()
        self.model.train()
        while self.progress < 1:
            batch = next(batches)
            losses = self.run_step(batch)
            now = time.monotonic()
            if self.step == first_step + 1:  # The first step compiles.
                start_time = now
            self.progress = initial_progress + (1 - initial_progress) * (now - start_time) / seconds
            if self.progress >= 1 or now - checkpoint_time > CHECKPOINT_INTERVAL_SECONDS:
                self.save_checkpoint()
                checkpoint_time = time.monotonic()
            loss_logger.record_step(self.step, self.progress, losses, len(batch["source"]))
        self.model.eval()

    def run_steps(self, step_count: int) -> None:
        """Trains up to step `step_count`. The weights do not depend on interruptions."""
        batches = load_batches(self.phase, self.step, worker_count=0)
        self.model.train()
        while self.step < step_count:
            start_time, start_cpu_time = time.monotonic(), time.process_time()
            token_count, samples = 0, []
            for batch in batches:
                torch.manual_seed(self.step)  # for dropout
                self.progress = (self.step + 0.5) / step_count
                samples.append({name: loss.item() for name, loss in self.run_step(batch).items()})
                token_count += len(batch["source"])
                if self.step == step_count or time.monotonic() - start_time > CPU_CHECKPOINT_INTERVAL_SECONDS:
                    break
            self.save_checkpoint()
            logger.info(
                "step %d of %d, %.0f tokens/s (%.0f per CPU second): %s",
                self.step,
                step_count,
                token_count / (time.monotonic() - start_time),
                token_count / (time.process_time() - start_cpu_time),
                format_mean_losses(samples),
            )
        self.model.eval()
