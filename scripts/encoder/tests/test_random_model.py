from pathlib import Path

from discourse_encoder.__main__ import main
from discourse_encoder.reference import ExportedModel
from discourse_encoder.schema import CSTN, GUM

TEXT = """\
The library closed early because the heating failed, and the readers went home. Some returned later.
Although the repair took two days, no book was damaged. The staff moved the oldest maps upstairs."""


def test_exported_model_finds_edus_relations_and_connectives(tmp_path: Path) -> None:
    main(["test-model", str(tmp_path)])
    model = ExportedModel(tmp_path)
    for scheme in GUM, CSTN:
        analysis = model.analyze_text(TEXT, scheme)
        assert len(analysis["edus"]) > 4
        assert len(analysis["relations"]) == len(analysis["edus"]) - 1
        assert all(
            (scheme, item["label"]) in model.inventories["relations"] for item in analysis["relations"]
        )
        assert analysis["connectives"]
