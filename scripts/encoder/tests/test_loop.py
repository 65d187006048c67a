import time
from collections.abc import Callable
from pathlib import Path

import pytest
import torch
from numpy.random import Generator
from torch import Tensor

from discourse_encoder.batching import Batch, pack_sequences
from discourse_encoder.model.encoder import ModelConfig
from discourse_encoder.model.network import DiscourseModel
from discourse_encoder.schema import GUM, IntArray, Inventories
from discourse_encoder.training.loop import (
    CHECKPOINT_INTERVAL_SECONDS,
    LearningRates,
    Losses,
    Phase,
    Trainer,
    seed_by_step,
)
from discourse_encoder.windows import WindowLayout

CONFIG: ModelConfig = {
    "width": 8,
    "layer_count": 1,
    "head_count": 2,
    "epsilon": 1e-5,
    "dropout": 0,
    "head_dropout": 0,
}
VOCABULARY_SIZE = 50
# Longer than the interval, so that every step writes a checkpoint.
STEP_SECONDS = CHECKPOINT_INTERVAL_SECONDS + 1


def sample_batch(random: Generator) -> Batch[IntArray]:
    ids = random.integers(4, VOCABULARY_SIZE, size=6)
    return pack_sequences([{"ids": ids, "paragraph": 0 * ids, "scheme": GUM}], [], WindowLayout(8, True))


class Run:
    """Trains a tiny random model under a clock that advances by `STEP_SECONDS` with each step."""

    def __init__(self, inventories: Inventories, checkpoint_path: Path, interrupted_step: int | None) -> None:
        embeddings = torch.randn(VOCABULARY_SIZE, CONFIG["width"])
        self.model = DiscourseModel(CONFIG, inventories, embeddings, torch.arange(VOCABULARY_SIZE))
        self.interrupted_step = interrupted_step
        self.batch_ids: list[list[int]] = []
        rates = LearningRates(encoder=0.01, layer_decay=1, heads=0.01)
        phase = Phase(seed_by_step(sample_batch, 0), self.compute_losses, rates, checkpoint_path)
        self.trainer = Trainer(self.model, phase)

    def compute_losses(self, batch: Batch[Tensor]) -> Losses:
        if self.trainer.step == self.interrupted_step:
            raise KeyboardInterrupt
        self.batch_ids.append(batch["rows"][0, 0].tolist())
        return {"first_channel": self.model.encode_tokens(batch)[:, 0].mean()}

    def train_model(self) -> None:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(time, "monotonic", lambda: len(self.batch_ids) * STEP_SECONDS)
            self.trainer.run_phase(4 * STEP_SECONDS, worker_count=0)


type RunFactory = Callable[[str, int | None], Run]


@pytest.fixture
def create_run(inventories: Inventories, tmp_path: Path) -> RunFactory:
    return lambda name, interrupted_step: Run(inventories, tmp_path / name, interrupted_step)


def test_resumes_with_the_saved_state_and_the_next_batch(create_run: RunFactory) -> None:
    complete, interrupted = create_run("complete", None), create_run("interrupted", 3)
    complete.train_model()
    with pytest.raises(KeyboardInterrupt):
        interrupted.train_model()

    resumed = create_run("interrupted", None)
    assert (resumed.trainer.step, resumed.trainer.progress) == (3, 0.5)
    torch.testing.assert_close(resumed.model.state_dict(), interrupted.model.state_dict())
    torch.testing.assert_close(
        resumed.trainer.optimizer.state_dict()["state"], interrupted.trainer.optimizer.state_dict()["state"]
    )
    resumed.train_model()
    assert interrupted.batch_ids + resumed.batch_ids[:2] == complete.batch_ids


def test_finished_phase_trains_no_further(create_run: RunFactory) -> None:
    finished = create_run("finished", None)
    finished.train_model()
    repeated = create_run("finished", None)
    repeated.train_model()
    assert repeated.batch_ids == []
    torch.testing.assert_close(repeated.model.state_dict(), finished.model.state_dict())
