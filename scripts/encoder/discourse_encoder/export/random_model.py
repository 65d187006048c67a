"""A tiny seeded model with random weights, for testing a port against `reference`."""

import json
import string
from pathlib import Path
from typing import Any, cast

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from torch import Tensor, nn

from ..decoding import encode_sequences
from ..model.encoder import ModelConfig
from ..model.heads import Heads
from ..model.network import DiscourseModel
from ..schema import CSTN, GUM, OUTSIDE, PDTB, UNKNOWN_TOKEN, Inventories
from ..tokenization import tokenize_text
from ..windows import STUDENT_LAYOUT
from .model_files import write_model

CONFIG: ModelConfig = {
    "width": 32,
    "layer_count": 1,
    "head_count": 2,
    "epsilon": 1e-12,
    "dropout": 0,
    "head_dropout": 0,
}
INVENTORIES: Inventories = {
    "relations": [
        (GUM, "NN:adversative-contrast"),
        (GUM, "NN:joint-list"),
        (GUM, "NN:same-unit"),
        (GUM, "NS:causal-cause"),
        (GUM, "NS:causal-result"),
        (GUM, "NS:elaboration-additional"),
        (GUM, "SN:adversative-concession"),
        (GUM, "SN:attribution-positive"),
        (GUM, "SN:organization-heading"),
        (CSTN, "NN:contrast"),
        (CSTN, "NN:list"),
        (CSTN, "NS:elaboration"),
        (CSTN, "NS:non-volitional-cause"),
        (CSTN, "SN:attribution"),
    ],
    "explicit_senses": [
        "Comparison.Contrast",
        "Contingency.Cause.Reason",
        "Expansion.Conjunction",
        "Temporal.Synchronous",
    ],
    "nonexplicit": ["none", "Contingency.Cause.Result", "EntRel", "Expansion.Conjunction", "NoRel"],
    "pairs": [
        (GUM, "causal-cause"),
        (GUM, "causal-result"),
        (GUM, "joint-list"),
        (CSTN, "contrast"),
        (CSTN, "elaboration"),
        (PDTB, "comparison.contrast"),
        (PDTB, "contingency.cause.reason"),
    ],
    "pair_classes": ["causal", "causal", "conjunction", "contrast", "elaboration", "contrast", "causal"],
}
CHARACTERS = string.ascii_letters + string.digits + string.punctuation + "áàâãçéêíóôõúüöğışÁÉÇÖÜİŞ"
WORDS = "the a of to in it was is we and but because when although so o de que e mas porque ve ama bir"
SUBWORDS = "ing ed er es en re on an at or th st ar ou ção lar ler"
SAMPLE_TEXT = """\
The ferry was late because the harbour had frozen, but nobody complained. We waited in the hall, and read.
When it arrived, the crew said that the engine needed an hour to warm up. So we ate, although it was ten.
O barco atrasou porque o porto congelou, mas ninguém reclamou. Esperamos na estação e lemos o jornal.
Liman donduğu için vapur gecikti, ama kimse şikayet etmedi. Salonda bekledik ve bir gazete okuduk."""
# The fractions of the sample's tokens that start an EDU or a sentence, or belong to a connective.
EDU_RATE, SENTENCE_RATE, CONNECTIVE_RATE = 0.08, 0.025, 0.15
# Larger logits make ties, which rounding could break either way, rarer.
LOGIT_SCALE = 8


def create_tokenizer() -> Tokenizer:
    """The special tokens are where XLM-R has them."""
    pieces = [
        *((token, 0.0) for token in ("<s>", "<pad>", "</s>", "<unk>")),
        *((f"▁{word}", -4.0) for word in WORDS.split()),
        *((subword, -6 - index / 64) for index, subword in enumerate(SUBWORDS.split())),
        *((character, -8.0) for character in "▁" + CHARACTERS),
        *((f"▁{letter}", -5.0) for letter in string.ascii_letters),
        ("<mask>", 0.0),
    ]
    tokenizer = Tokenizer(models.Unigram(pieces, UNKNOWN_TOKEN, byte_fallback=False))
    tokenizer.normalizer = normalizers.NFKC()
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    return tokenizer


def create_random_model(embeddings: Tensor, vocabulary_index: Tensor) -> DiscourseModel:
    model = DiscourseModel(CONFIG.copy(), INVENTORIES, embeddings, vocabulary_index)
    for module in model.modules():
        if isinstance(module, nn.Embedding):  # Most start at zero, which would hide a wrong input.
            nn.init.normal_(module.weight, std=0.3)
    return model.eval()


def adjust_token_head(heads: Heads, vectors: Tensor) -> None:
    """Sets the biases so that `vectors` get each tag at its rate."""
    output = cast("nn.Linear", heads.token[-1])
    output.weight *= LOGIT_SCALE
    gum_weights, _, sentence_weights, *_ = torch.split(output.weight, heads.token_sizes)
    sentence_weights.copy_(gum_weights)  # Each sentence start is then an EDU start.
    output.bias.sub_(heads.token(vectors).mean(0))
    rates = EDU_RATE, EDU_RATE, SENTENCE_RATE, CONNECTIVE_RATE
    logit_groups = heads.token(vectors).split(heads.token_sizes, -1)
    for rate, logits, biases in zip(
        rates, logit_groups, torch.split(output.bias, heads.token_sizes), strict=False
    ):
        biases[OUTSIDE] += (logits[:, 1:].amax(-1) - logits[:, OUTSIDE]).quantile(1 - rate)


@torch.no_grad()
def export_random_model(output_directory: Path) -> None:
    torch.manual_seed(0)
    tokenizer = create_tokenizer()
    embeddings = torch.randn(tokenizer.get_vocab_size(), CONFIG["width"])
    model = create_random_model(embeddings, torch.arange(len(embeddings)))
    sample = [tokenize_text(tokenizer, SAMPLE_TEXT)]
    adjust_token_head(model.heads, encode_sequences(model, sample, [], STUDENT_LAYOUT).vectors)
    model.heads.relation_output.weight *= LOGIT_SCALE
    model.half().float()  # As in a checkpoint.
    content: dict[str, Any] = json.loads(tokenizer.to_str())
    names: dict[str, list[str]] = {"training": [], "calibration": []}
    write_model(model, content, list(range(len(embeddings))), sample, names, output_directory)
