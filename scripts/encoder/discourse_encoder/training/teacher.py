"""Fine-tunes the teacher on the gold."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
import torch.nn.functional as F
from numpy.random import Generator
from torch import Tensor

from ..batching import Batch
from ..datasets import remove_paragraphs
from ..decisions import get_coarse_matrix
from ..model.encoder import WIDTH
from ..model.heads import MASKED
from ..model.network import DiscourseModel
from ..schema import PDTB, Document, IntArray, Pair, TrainingSet
from ..windows import TEACHER_LAYOUT, WindowLayout
from .loop import LearningRates, Losses, Phase, Trainer, get_masked_mean, seed_by_step
from .options import TrainingOptions
from .targets import Examples, create_training_batch, sample_items

LARGE_MODEL_RATES = LearningRates(encoder=3e-5, layer_decay=0.94, heads=6e-4)
SMALL_MODEL_RATES = LearningRates(encoder=1.2e-4, layer_decay=0.94, heads=6e-4)
COARSE_LOSS_WEIGHT = 0.5
# The contents of a batch: counts at scale 1, and the probabilities of one TED talk and one silver document.
GUM_DOCUMENT_COUNT, PAIR_COUNT, TED_RATE, SILVER_RATE = 3, 88, 0.06, 0.4
# The probabilities of hiding a token, a document's paragraph breaks and a pair's direction.
MASK_RATE, PARAGRAPH_DROPOUT, PDTB_DIRECTION_DROPOUT, RST_DIRECTION_DROPOUT = 0.05, 0.15, 0.25, 0.08


def drop_direction(pair: Pair, random: Generator) -> Pair:
    rate = PDTB_DIRECTION_DROPOUT if pair["task"] == PDTB else RST_DIRECTION_DROPOUT
    return pair | {"direction": 0} if random.random() < rate else pair


def augment_examples(
    documents: list[Document], all_pairs: list[Pair], pair_count: int, random: Generator
) -> Examples:
    """`documents` and a sample of `all_pairs`, some without their paragraph breaks or direction."""
    documents = [
        remove_paragraphs(document) if random.random() < PARAGRAPH_DROPOUT else document
        for document in documents
    ]
    pairs = sample_items(random, all_pairs, pair_count)
    return Examples(documents, [drop_direction(pair, random) for pair in pairs])


def sample_gold_batch(
    train: TrainingSet, layout: WindowLayout, options: TrainingOptions, random: Generator
) -> Batch[IntArray]:
    documents = [
        *sample_items(random, train["gum"], options.scale_count(GUM_DOCUMENT_COUNT, minimum=1)),
        *sample_items(random, train["cstn"], 1),
        *sample_items(random, train["ted"], int(random.random() < TED_RATE)),
        *sample_items(random, train["silver"], int(random.random() < SILVER_RATE)),
    ]
    examples = augment_examples(documents, train["pairs"], options.scale_count(PAIR_COUNT, minimum=2), random)
    return create_training_batch(examples, layout, random, MASK_RATE)


def compute_gold_losses(model: DiscourseModel, sibling_matrix: Tensor, batch: Batch[Tensor]) -> Losses:
    """Cross-entropy. `sibling_matrix` is 1 where two relation labels have the same coarse relation."""
    logits, targets = model.heads(model.encode_tokens(batch), batch), batch["targets"]
    losses = {
        name: get_masked_mean(F.cross_entropy(scores, targets[name], reduction="none"), targets[name])
        for name, scores in logits.items()
    }
    sibling_logits = logits["relation"] + MASKED * (1 - sibling_matrix[targets["relation"].clamp(min=0)])
    coarse_losses = logits["relation"].logsumexp(-1) - sibling_logits.logsumexp(-1)
    return losses | {"coarse": COARSE_LOSS_WEIGHT * get_masked_mean(coarse_losses, targets["relation"])}


def create_gold_losses(model: DiscourseModel) -> Callable[[Batch[Tensor]], Losses]:
    coarse_matrix = torch.as_tensor(get_coarse_matrix(model.inventories), device=model.device)
    return partial(compute_gold_losses, model, coarse_matrix @ coarse_matrix.T)


def train_teacher(
    teacher: DiscourseModel, train: TrainingSet, options: TrainingOptions, checkpoint_path: Path
) -> None:
    phase = Phase(
        create_batch=seed_by_step(partial(sample_gold_batch, train, TEACHER_LAYOUT, options), seed=1),
        compute_losses=create_gold_losses(teacher),
        rates=LARGE_MODEL_RATES if teacher.config["width"] > WIDTH else SMALL_MODEL_RATES,
        checkpoint_path=checkpoint_path,
    )
    Trainer(teacher, phase).run_phase(options.teacher_seconds, options.workers)
