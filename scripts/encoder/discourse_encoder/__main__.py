"""Trains and exports the transformer model. Without a subcommand, it runs `all`."""

import logging
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict, fields
from pathlib import Path

from . import steps
from .schema import CSTN, GUM
from .training.options import CpuTrainingOptions, TrainingOptions

SCHEMES = {"gum": GUM, "cstn": CSTN}
SUBCOMMANDS = {
    "all": "run corpus, bundle, train and export, skipping finished steps",
    "corpus": "read the corpora into WORK/corpus.pkl",
    "bundle": "pack the corpus and the pretrained models into WORK/bundle",
    "train": "train the teacher and the students from WORK/bundle into WORK/training",
    "train-cpu": "train without a GPU from WORK/corpus.pkl into WORK/training-cpu, or continue to",
    "export": "convert a student to ONNX in WORK/model",
    "test-model": "export a tiny model with seeded random weights, for testing a port",
    "reference": "analyse text files with an exported model, and print a line of JSON for each",
}


def add_training_arguments(parser: ArgumentParser) -> None:
    add_argument = parser.add_argument_group("training").add_argument
    add_argument(
        "--teacher", choices=["teacher", "student"], help="the bundled encoder to fine-tune as teacher"
    )
    add_argument("--teacher-seconds", type=float, help="default: %(default)s")
    add_argument("--student-seconds", type=float, nargs="+", help="for each student (default: %(default)s)")
    add_argument(
        "--student-layers", type=int, nargs="+", help="each starts from the last (default: %(default)s)"
    )
    add_argument("--minimum-full", type=float, help="stop if the teacher's Parseval Full on GUM dev is lower")
    add_argument("--scale", type=float, help="batch size factor")
    add_argument("--stride", type=int, help="label every STRIDE-th document only")
    add_argument("--workers", type=int, help="processes that build batches (default: %(default)s)")
    add_argument("--compile", action="store_true", help="run the students' layers through torch.compile")
    parser.set_defaults(**asdict(TrainingOptions()))


def add_cpu_training_arguments(parser: ArgumentParser) -> None:
    add_argument = parser.add_argument_group("training").add_argument
    for name in "--teacher-epochs", "--label-tokens", "--student-steps":
        add_argument(name, type=int, help="default: %(default)s")
    add_argument("--initial-student", type=Path, help="start from this student's encoder (default: MiniLM)")
    parser.set_defaults(**asdict(CpuTrainingOptions()))


def create_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="python -m discourse_encoder", description=__doc__)
    subparsers = parser.add_subparsers(dest="subcommand", required=True)
    parsers = {
        name: subparsers.add_parser(name, help=text, description=text) for name, text in SUBCOMMANDS.items()
    }
    for subparser in parsers.values():
        subparser.add_argument(
            "--work", type=Path, default="work", help="work directory (default: %(default)s)"
        )
    for name in "all", "corpus":
        parsers[name].add_argument(
            "--corpora", type=Path, help="directory of the corpora (default: WORK/corpora)"
        )
    for name in "all", "train":
        add_training_arguments(parsers[name])
    add_cpu_training_arguments(parsers["train-cpu"])
    parsers["export"].add_argument(
        "--checkpoint", type=Path, help="default: the first student in WORK/training"
    )
    parsers["test-model"].add_argument("directory", type=Path, help="output directory")
    parsers["reference"].add_argument("files", type=Path, nargs="+", help="UTF-8 text, one paragraph a line")
    parsers["reference"].add_argument(
        "--model", type=Path, help="exported model directory (default: WORK/model)"
    )
    parsers["reference"].add_argument("--scheme", choices=SCHEMES, default="gum", help="default: %(default)s")
    return parser


def get_options[Options: (TrainingOptions, CpuTrainingOptions)](
    options_class: type[Options], arguments: Namespace
) -> Options:
    try:
        return options_class(
            **{field.name: getattr(arguments, field.name) for field in fields(options_class)}
        )
    except ValueError as error:
        raise SystemExit(error) from error


def run_subcommand(arguments: Namespace) -> None:
    work = steps.WorkDirectory(arguments.work)
    match arguments.subcommand:
        case "all":
            steps.run_all(
                work, arguments.corpora or work.root / "corpora", get_options(TrainingOptions, arguments)
            )
        case "corpus":
            steps.run_corpus(work, arguments.corpora or work.root / "corpora")
        case "bundle":
            steps.run_bundle(work)
        case "train":
            steps.run_train(work, get_options(TrainingOptions, arguments))
        case "train-cpu":
            steps.run_train_cpu(work, get_options(CpuTrainingOptions, arguments))
        case "export":
            steps.run_export(
                work, arguments.checkpoint or work.get_student_path(TrainingOptions.student_layers[0])
            )
        case "test-model":
            steps.run_test_model(arguments.directory)
        case "reference":
            steps.run_reference(
                arguments.model or work.model_directory, arguments.files, SCHEMES[arguments.scheme]
            )


def main(argv: list[str]) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger(__package__).setLevel(logging.INFO)
    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help")):
        argv = ["all", *argv]
    try:
        run_subcommand(create_parser().parse_args(argv))
    except FileNotFoundError as error:
        raise SystemExit(error) from error


if __name__ == "__main__":
    main(sys.argv[1:])
