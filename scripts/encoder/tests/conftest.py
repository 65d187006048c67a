import pytest

from discourse_encoder.schema import GUM, Inventories


@pytest.fixture
def inventories() -> Inventories:
    return {
        "relations": [(GUM, "NS:causal-result"), (GUM, "SN:causal-cause"), (GUM, "NN:joint-list")],
        "explicit_senses": ["Contingency.Cause.Reason"],
        "nonexplicit": ["none", "Expansion.Conjunction"],
        "pairs": [(GUM, "causal-cause")],
        "pair_classes": ["causal"],
    }
