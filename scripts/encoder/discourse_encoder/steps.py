"""
The recipe's steps, and their files in the work directory.

Each step imports its own modules, since the GPU machine has only what training needs.
"""

import json
import logging
import pickle
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .files import write_atomic
from .schema import Corpus
from .training.options import CpuTrainingOptions, TrainingOptions, get_student_name

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class WorkDirectory:
    root: Path

    @property
    def corpus_path(self) -> Path:
        return self.root / "corpus.pkl"

    @property
    def bundle_directory(self) -> Path:
        return self.root / "bundle"

    @property
    def training_directory(self) -> Path:
        return self.root / "training"

    @property
    def model_directory(self) -> Path:
        return self.root / "model"

    def get_student_path(self, layer_count: int, suffix: str = ".safetensors") -> Path:
        return self.training_directory / f"{get_student_name(layer_count)}{suffix}"

    def load_corpus(self) -> Corpus:
        corpus: Corpus = pickle.loads(self.corpus_path.read_bytes())
        return corpus


def run_corpus(work: WorkDirectory, corpora_directory: Path) -> None:
    from .corpus.partitions import build_corpus
    from .corpus.sources import find_missing_inputs
    from .downloads import download_tokenizer
    from .tokenization import load_tokenizer

    if messages := find_missing_inputs(corpora_directory):
        raise SystemExit("\n".join(messages))
    corpus = build_corpus(load_tokenizer(download_tokenizer()), corpora_directory)
    write_atomic(work.corpus_path, pickle.dumps(corpus))


def run_bundle(work: WorkDirectory) -> None:
    from .bundle import write_bundle
    from .downloads import STUDENT_MODEL, TEACHER_MODEL, download_model

    corpus = work.load_corpus()
    directories = {"student": download_model(STUDENT_MODEL), "teacher": download_model(TEACHER_MODEL)}
    write_bundle(corpus, directories, work.bundle_directory)


def run_train(work: WorkDirectory, options: TrainingOptions) -> None:
    from .training.phases import train_models

    train_models(work.bundle_directory, work.training_directory, options)


def run_train_cpu(work: WorkDirectory, options: CpuTrainingOptions) -> None:
    from .downloads import ENGLISH_TEACHER_MODEL, STUDENT_MODEL, download_model, download_tokenizer
    from .pretrained import read_pretrained
    from .tokenization import load_tokenizer
    from .training.cpu.phases import PretrainedModels, train_models

    corpus = work.load_corpus()
    pretrained = PretrainedModels(
        teacher=read_pretrained(download_model(ENGLISH_TEACHER_MODEL)),
        student=read_pretrained(download_model(STUDENT_MODEL)),
        tokenizers=(
            load_tokenizer(download_tokenizer()),
            load_tokenizer(download_tokenizer(ENGLISH_TEACHER_MODEL)),
        ),
    )
    train_models(corpus, pretrained, work.root / "training-cpu", options)


def run_export(work: WorkDirectory, checkpoint_path: Path) -> None:
    from .downloads import STUDENT_MODEL, download_model, download_tokenizer
    from .export.model_files import export_model

    corpus = work.load_corpus()
    export_model(
        checkpoint_path, download_model(STUDENT_MODEL), download_tokenizer(), corpus, work.model_directory
    )


def run_test_model(output_directory: Path) -> None:
    from .export.random_model import export_random_model

    export_random_model(output_directory)


def run_reference(model_directory: Path, text_paths: list[Path], scheme: int) -> None:
    """Prints a line of JSON for each file."""
    from .reference import ExportedModel

    model = ExportedModel(model_directory)
    for path in text_paths:
        # Text mode would drop carriage returns, and so shift the offsets.
        analysis = model.analyze_text(path.read_bytes().decode(), scheme)
        print(json.dumps({"name": path.name, **analysis}, ensure_ascii=False))


def run_all(work: WorkDirectory, corpora_directory: Path, options: TrainingOptions) -> None:
    """Skips each step whose last output file exists. Exports the first student."""
    first_student_path = work.get_student_path(options.student_layers[0])
    last_scores_path = work.get_student_path(options.student_layers[-1], ".scores.json")
    steps = [
        ("corpus", work.corpus_path, partial(run_corpus, work, corpora_directory)),
        ("bundle", work.bundle_directory / "corpus.xz", partial(run_bundle, work)),
        ("train", last_scores_path, partial(run_train, work, options)),
        ("export", work.model_directory / "labels.json", partial(run_export, work, first_student_path)),
    ]
    for name, last_output_path, run_step in steps:
        if last_output_path.exists():
            logger.info("%s: skipped, since %s exists", name, last_output_path)
        else:
            logger.info("%s: started", name)
            run_step()
