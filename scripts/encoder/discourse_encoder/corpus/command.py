"""Runs the built `discourse-lens` command of this repository."""

import json
import subprocess
from pathlib import Path
from typing import Any

SCRIPT_PATH = Path(__file__).parents[4] / "dist/discourse-lens.mjs"
# The transformer is not to be trained on its own output.
LINEAR_ANALYSIS_ARGUMENTS = ("--engine", "linear", "--scheme", "none", "--format", "json", "--jobs", "1")


def run_command(*arguments: str | Path) -> list[Any]:
    """Returns the JSON value of each output line."""
    command = ["node", SCRIPT_PATH, *arguments]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
    return [json.loads(line) for line in output.split("\n") if line]


def convert_tree(path: Path) -> Any:
    (tree,) = run_command("convert", path, "--to", "json")
    return tree


def analyze_with_linear_engine(directory: Path, language: str) -> list[Any]:
    """One analysis for each file of `directory`, in name order."""
    return run_command("analyze", directory, "--language", language, *LINEAR_ANALYSIS_ARGUMENTS)
