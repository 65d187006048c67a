"""Where to get each input of the corpus step."""

from pathlib import Path

from .command import SCRIPT_PATH

CORPUS_SOURCES = {
    "gum": "github.com/amir-zeldes/gum at 72ce5ac1: dep/ and rst/ of the train and dev documents, "
    "without the test partition and Reddit",
    "gum-additions": "github.com/amir-zeldes/gum at 1d999e5a: dep/ and rst/ of the 21 training documents "
    "that are newer than 72ce5ac1",
    "cstnews": "CSTNews (NILC), copy in github.com/anaschwendler/tcc at 79eb0ab7: the .rs3 files, in rs3/",
    "ted-mdb": "github.com/MurathanKurfali/Ted-MDB-Annotations at b2300f41: in English/, Portuguese/ and "
    "Turkish/, only the two talks of DISRPT's *.pdtb.tedm dev files",
    "disrpt": "github.com/disrpt/sharedtask2025 at 30efe37: a directory for each corpus, "
    "and mapping_disrpt25.json",
    "text": 'unlabelled text from the sources under "Unlabelled text" in scripts/encoder/README.md',
}


def find_missing_inputs(corpora_directory: Path) -> list[str]:
    """A message for each missing input."""
    messages = [
        f"missing directory {corpora_directory / name}: get {source}"
        for name, source in CORPUS_SOURCES.items()
        if not (corpora_directory / name).is_dir()
    ]
    if not SCRIPT_PATH.exists():
        messages.append(f"missing file {SCRIPT_PATH}: run `npm run build`")
    return messages
