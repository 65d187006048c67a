"""Downloads the pretrained models from Hugging Face into its local cache."""

from pathlib import Path

from huggingface_hub import hf_hub_download, snapshot_download

TEACHER_MODEL = "FacebookAI/xlm-roberta-large"
STUDENT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_TEACHER_MODEL = "FacebookAI/roberta-base"


def download_model(name: str) -> Path:
    return Path(snapshot_download(name, allow_patterns=["config.json", "model.safetensors"]))


def download_tokenizer(name: str = TEACHER_MODEL) -> Path:
    """The teacher and the student share their token ids, so the default serves both."""
    return Path(hf_hub_download(name, "tokenizer.json"))
