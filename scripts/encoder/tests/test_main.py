from pathlib import Path

import pytest

from discourse_encoder import steps
from discourse_encoder.__main__ import main


def test_default_subcommand_skips_finished_steps(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    started_steps = []
    for name in "corpus", "bundle", "train", "export":
        monkeypatch.setattr(steps, f"run_{name}", lambda *_, name=name: started_steps.append(name))
    (tmp_path / "bundle").mkdir()
    (tmp_path / "corpus.pkl").touch()
    (tmp_path / "bundle/corpus.xz").touch()
    main(["--work", str(tmp_path)])
    assert started_steps == ["train", "export"]


def test_names_the_source_of_each_missing_corpus(tmp_path: Path) -> None:
    (tmp_path / "cstnews").mkdir()
    with pytest.raises(SystemExit, match="amir-zeldes/gum at 72ce5ac1") as exit_info:
        main(["corpus", "--corpora", str(tmp_path)])
    assert "cstnews:" not in str(exit_info.value)


def test_rejects_a_duration_count_that_differs_from_the_student_count() -> None:
    with pytest.raises(SystemExit, match="--student-layers has 1 values, but --student-seconds has 2"):
        main(["train", "--student-layers", "12"])
