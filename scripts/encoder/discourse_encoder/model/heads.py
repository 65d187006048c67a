"""The document layer over EDU vectors, and one head per decision. Every score is a logit."""

from collections.abc import Callable, Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from ..batching import Batch
from ..schema import ARGUMENT_WINDOW, CSTN, GUM, PDTB, Inventories
from .encoder import WIDTH, create_zero_embedding
from .features import (
    SIZE_BUCKET_COUNT,
    get_connective_vectors,
    get_prefix_sums,
    get_size_bucket,
    get_span_features,
)

SPLIT_WIDTH, SALIENCE_WIDTH, RELATION_WIDTH, ARGUMENT_WIDTH, PAIR_WIDTH = 256, 128, 512, 128, 512
# The logit of an impossible choice. It is finite in 16-bit floating point.
MASKED = -1e4


def create_perceptron(input_width: int, hidden_width: int, output_width: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(input_width, hidden_width), nn.GELU(), nn.Linear(hidden_width, output_width)
    )


def create_scheme_mask(labels: Sequence[tuple[int, str]]) -> Tensor:
    """Row s masks the labels of every scheme but s."""
    label_schemes = torch.tensor([scheme for scheme, _ in labels])
    return (label_schemes != torch.tensor([GUM, CSTN, PDTB])[:, None]) * MASKED


class Heads(nn.Module):
    """The attribute names are the checkpoint's keys."""

    def __init__(self, inventories: Inventories, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        # GUM EDU start, CSTNews EDU start, sentence start, connective tag and explicit sense.
        self.token_sizes = [2, 2, 2, 5, len(inventories["explicit_senses"])]
        self.token = create_perceptron(WIDTH, WIDTH, sum(self.token_sizes))

        self.edu_input = nn.Linear(3 * WIDTH, WIDTH)
        self.edu_scheme = create_zero_embedding(2, WIDTH)
        self.edu_paragraph = nn.Embedding(2, WIDTH)
        self.edu_size = create_zero_embedding(SIZE_BUCKET_COUNT, WIDTH)
        self.gru = nn.GRU(WIDTH, WIDTH // 2, 2, batch_first=True, bidirectional=True, dropout=dropout)
        self.edu_norm = nn.LayerNorm(WIDTH)

        self.split_input = nn.Linear(WIDTH, 8 * SPLIT_WIDTH)
        self.split_output = nn.Linear(SPLIT_WIDTH, 1, bias=False)
        self.split_size = create_zero_embedding(2 * SIZE_BUCKET_COUNT, SPLIT_WIDTH)

        self.salience = create_perceptron(WIDTH, SALIENCE_WIDTH, 2)
        self.first_edu_bonus = nn.Parameter(torch.full((2,), 0.3))
        self.relation_input = nn.Linear(7 * WIDTH, RELATION_WIDTH)
        self.relation_size = create_zero_embedding(2 * SIZE_BUCKET_COUNT, RELATION_WIDTH)
        self.relation_output = nn.Linear(RELATION_WIDTH, len(inventories["relations"]))
        self.relations_mask = nn.Buffer(create_scheme_mask(inventories["relations"]), persistent=False)

        self.nonexplicit = create_perceptron(3 * WIDTH, WIDTH, len(inventories["nonexplicit"]))

        self.argument_query = nn.Linear(2 * WIDTH, ARGUMENT_WIDTH)
        self.argument_key = nn.Linear(2 * WIDTH, ARGUMENT_WIDTH)
        self.argument_offset = nn.Embedding(ARGUMENT_WINDOW, ARGUMENT_WIDTH)
        self.argument_output = nn.Linear(ARGUMENT_WIDTH, 3)

        self.pair_input = nn.Linear(6 * WIDTH, PAIR_WIDTH)
        self.pair_distance = create_zero_embedding(SIZE_BUCKET_COUNT, PAIR_WIDTH)
        self.pair_output = nn.Linear(PAIR_WIDTH, len(inventories["pairs"]))
        self.pairs_mask = nn.Buffer(create_scheme_mask(inventories["pairs"]), persistent=False)

    def score_tokens(self, vectors: Tensor, schemes: Tensor) -> dict[str, Tensor]:
        logits = self.token(self.dropout(vectors))
        gum_unit, cstn_unit, sentence, connective, explicit = logits.split(self.token_sizes, -1)
        unit = torch.where(schemes[:, None] == GUM, gum_unit, cstn_unit)
        return {"unit": unit, "sentence": sentence, "connective": connective, "explicit": explicit}

    def pool_edus(self, vectors: Tensor, start: Tensor, end: Tensor) -> Tensor:
        """Depends on each EDU's own paragraph alone, so it can be cached with it."""
        hidden = self.edu_input(self.dropout(get_span_features(vectors, start, end)))
        pooled: Tensor = hidden + self.edu_size(get_size_bucket(end - start))
        return pooled

    def encode_edus(self, vectors: Tensor, batch: Batch[Tensor]) -> Tensor:
        """The EDU vectors in the context of their documents."""
        edus = self.pool_edus(vectors, batch["edu_start"], batch["edu_end"])
        edus = edus + self.edu_scheme(batch["edu_scheme"]) + self.edu_paragraph(batch["edu_paragraph"])
        counts = batch["edu_counts"]
        padded = self.dropout(pad_sequence(list(torch.split(edus, counts.tolist())), batch_first=True))
        packed, _ = self.gru(pack_padded_sequence(padded, counts, batch_first=True, enforce_sorted=False))
        states, _ = pad_packed_sequence(packed, batch_first=True)
        is_edu = torch.arange(states.shape[1]) < counts[:, None]
        rows = is_edu.flatten().nonzero()[:, 0].to(states.device)
        encoded: Tensor = self.edu_norm(edus + 2 * states.flatten(0, 1).index_select(0, rows))
        return encoded

    def project_splits(self, edus: Tensor) -> list[Tensor]:
        """Four tables with a row for each EDU, and four of prefix sums."""
        parts = self.split_input(self.dropout(edus)).split(SPLIT_WIDTH, -1)
        return [*parts[:4], *map(get_prefix_sums, parts[4:])]

    def score_candidates(
        self, get_rows: Callable[[int, Tensor], Tensor], first: Tensor, boundary: Tensor, end: Tensor
    ) -> Tensor:
        """Scores each span's split at `boundary`. `get_rows(table, rows)` reads `project_splits`' tables."""

        def get_means(table: int, start: Tensor, stop: Tensor) -> Tensor:
            return (get_rows(table, stop) - get_rows(table, start)) / (stop - start)[:, None]

        hidden = get_rows(0, first) + get_rows(1, boundary - 1) + get_rows(2, boundary) + get_rows(3, end - 1)
        hidden = hidden + get_means(4, first, boundary) + get_means(5, boundary, end)
        hidden = hidden + get_means(6, first, boundary) * get_means(7, boundary, end)
        hidden = hidden + self.split_size(get_size_bucket(boundary - first))
        hidden = hidden + self.split_size(SIZE_BUCKET_COUNT + get_size_bucket(end - boundary))
        scores: Tensor = self.split_output(F.relu(hidden))
        return scores[:, 0]

    def score_splits(self, projections: list[Tensor], first: Tensor, end: Tensor) -> Tensor:
        """Row r, column c scores the boundary `first[r] + 1 + c`."""

        def get_rows(table: int, rows: Tensor) -> Tensor:
            return projections[table].index_select(0, rows)

        boundary_counts = end - first - 1
        columns = torch.arange(int(boundary_counts.max()), device=first.device)
        row, column = (columns < boundary_counts[:, None]).nonzero(as_tuple=True)
        scores = self.score_candidates(get_rows, first[row], first[row] + 1 + column, end[row])
        return scores.new_full((len(first), len(columns)), MASKED).index_put((row, column), scores)

    def score_head_edus(self, edus: Tensor, first: Tensor, boundary: Tensor, end: Tensor) -> list[Tensor]:
        """For the left and the right child of each span, attention over all EDUs that finds its head."""
        salience, indices = self.salience(edus), torch.arange(edus.shape[0], device=edus.device)
        attention = []
        for side, (start, stop) in enumerate([(first, boundary), (boundary, end)]):
            offsets = indices - start[:, None]
            scores = salience[:, side] + 3 * self.first_edu_bonus[side] * (offsets == 0)
            attention.append(scores.masked_fill((offsets < 0) | (indices >= stop[:, None]), MASKED))
        return attention

    def score_relations(
        self, edus: Tensor, spans: Tensor | Sequence[Tensor], schemes: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Returns the label scores, and those of `score_head_edus`. `schemes` has an entry for each EDU."""
        first, boundary, end = spans
        edus, attention = self.dropout(edus), self.score_head_edus(edus, first, boundary, end)
        left, right = (scores.softmax(-1) @ edus for scores in attention)
        edges = [edus.index_select(0, index) for index in (first, boundary - 1, boundary, end - 1)]
        hidden = self.relation_input(torch.cat([*edges, left, right, left * right], -1))
        hidden = hidden + self.relation_size(get_size_bucket(boundary - first))
        hidden = hidden + self.relation_size(SIZE_BUCKET_COUNT + get_size_bucket(end - boundary))
        scores = self.relation_output(self.dropout(F.gelu(hidden))) + self.relations_mask[schemes[boundary]]
        return scores, torch.cat(attention)

    def score_nonexplicit(self, edus: Tensor) -> Tensor:
        """Row k scores the boundary before EDU k."""
        previous = torch.cat([edus[:1], edus[:-1]])
        scores: Tensor = self.nonexplicit(self.dropout(torch.cat([previous, edus, previous * edus], -1)))
        return scores

    def score_arguments(self, edus: Tensor, anchor_edus: Tensor, connective_vectors: Tensor) -> Tensor:
        """For each anchor and each EDU of the window around it: neither, Arg1 or Arg2."""
        anchors = torch.cat([edus.index_select(0, anchor_edus), connective_vectors], -1)
        query = self.argument_query(self.dropout(anchors))
        following = torch.cat([edus[1:], edus[-1:]])
        keys = self.argument_key(self.dropout(torch.cat([edus, following], -1)))
        offsets = torch.arange(ARGUMENT_WINDOW, device=edus.device)
        window = (anchor_edus[:, None] + offsets - ARGUMENT_WINDOW // 2).clamp(min=0)
        window = window.clamp(max=edus.shape[0] - 1)
        hidden = query[:, None] + F.embedding(window, keys) + self.argument_offset(offsets)
        scores: Tensor = self.argument_output(F.relu(hidden))
        return scores

    def score_pairs(self, vectors: Tensor, batch: Batch[Tensor]) -> Tensor:
        unit_vectors = vectors.index_select(0, batch["pair_tokens"])
        return self.score_pair_units(
            unit_vectors, batch["pair_counts"], batch["pair_distance"], batch["pair_task"]
        )

    def score_pair_units(self, vectors: Tensor, counts: Tensor, distance: Tensor, task: Tensor) -> Tensor:
        """`vectors` holds the tokens of each pair's two units in turn, and `counts` each unit's length."""
        end = counts.cumsum(0)
        features = get_span_features(vectors, end - counts, end).reshape(-1, 6 * WIDTH)
        hidden = self.pair_input(self.dropout(features)) + self.pair_distance(get_size_bucket(distance))
        scores: Tensor = self.pair_output(self.dropout(F.gelu(hidden))) + self.pairs_mask[task]
        return scores

    def forward(self, vectors: Tensor, batch: Batch[Tensor]) -> dict[str, Tensor]:
        """The scores for each of a training batch's `targets`."""
        spans, (anchor_edus, anchor_tokens) = batch["spans"], batch["anchors"]
        logits = self.score_tokens(vectors, batch["token_scheme"])
        edus = self.encode_edus(vectors, batch)
        logits["split"] = self.score_splits(self.project_splits(edus), spans[0], spans[2])
        logits["relation"], logits["head"] = self.score_relations(edus, spans, batch["edu_scheme"])
        logits["nonexplicit"] = self.score_nonexplicit(edus)
        connective_vectors = get_connective_vectors(vectors, anchor_tokens)
        logits["argument"] = self.score_arguments(edus, anchor_edus, connective_vectors).flatten(0, 1)
        if "pair_tokens" in batch:
            logits["pair"] = self.score_pairs(vectors, batch)
        return logits
