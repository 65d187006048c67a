import pytest

from discourse_encoder.corpus.detokenization import detokenize_words


@pytest.mark.parametrize(
    ("tokenized", "expected"),
    [
        ("It does n't fit , so we left .", "It doesn't fit, so we left."),
        ('She said " no " ( twice ) .', 'She said "no" (twice).'),
        ("a well - known and / or new rule", "a well-known and/or new rule"),
        ("Em_ a casa de_ o Rui", "Na casa do Rui"),
        ("vou fazê# -lo", "vou fazê-lo"),
    ],
)
def test_restores_typed_spacing(tokenized: str, expected: str) -> None:
    assert detokenize_words(tokenized.split())[0] == expected


def test_returns_the_offset_of_each_word() -> None:
    assert detokenize_words(["Do", "n't", "go", "!"]) == ("Don't go!", [0, 2, 6, 8])
