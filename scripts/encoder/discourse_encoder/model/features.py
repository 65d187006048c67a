"""Parameter-free features of spans of vectors."""

import torch
import torch.nn.functional as F
from torch import Tensor

SIZE_BUCKET_COUNT = 20


def get_size_bucket(size: Tensor) -> Tensor:
    """floor(2 * log2(size + 1)), capped."""
    return (2 * torch.log2(size.float() + 1) + 1e-4).long().clamp(max=SIZE_BUCKET_COUNT - 1)


def get_prefix_sums(vectors: Tensor) -> Tensor:
    # A scan along the innermost dimension is many times faster on a GPU.
    return F.pad(vectors.T.contiguous().cumsum(1), (1, 0)).T.contiguous()


def get_span_features(vectors: Tensor, start: Tensor, end: Tensor) -> Tensor:
    """The first, the last and the mean vector of each span [start, end), side by side."""
    sums = get_prefix_sums(vectors.double())
    means = ((sums.index_select(0, end) - sums.index_select(0, start)) / (end - start)[:, None]).float()
    return torch.cat([vectors.index_select(0, start), vectors.index_select(0, end - 1), means], -1)


def get_connective_vectors(vectors: Tensor, tokens: Tensor) -> Tensor:
    """Zero where the token is `NO_TOKEN`."""
    return vectors.index_select(0, tokens.clamp(min=0)) * (tokens >= 0)[:, None]
