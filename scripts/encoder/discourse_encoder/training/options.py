"""The settings of the training step."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class TrainingOptions:
    teacher: str = "teacher"
    teacher_seconds: float = 240
    student_seconds: Sequence[float] = (600, 240)
    student_layers: Sequence[int] = (12, 6)
    scale: float = 1
    stride: int = 1
    minimum_full: float = 35
    workers: int = 12
    compile: bool = False

    def __post_init__(self) -> None:
        if len(self.student_layers) != len(self.student_seconds):
            raise ValueError(
                f"--student-layers has {len(self.student_layers)} values, "
                f"but --student-seconds has {len(self.student_seconds)}"
            )

    def scale_count(self, count: int, minimum: int) -> int:
        """The number of items in a batch that has `count` at scale 1."""
        return max(minimum, round(count * self.scale))


@dataclass(frozen=True)
class CpuTrainingOptions:
    teacher_epochs: int = 5
    label_tokens: int = 3_000_000
    student_steps: int = 4000
    initial_student: Path | None = None


def get_student_name(layer_count: int) -> str:
    return f"student-{layer_count}"
