"""Word vectors by counting: the SVD of positive pointwise mutual information (PPMI)."""

from collections import Counter

import numpy as np
from scipy import sparse

from .files import Floats, unit

WINDOW = 5
WIDTH = 100
# Raising the contexts' counts to this power keeps rare ones from seeming telling.
SMOOTHING = 0.75
# Of the randomised SVD: spare directions, and the rounds that sharpen them.
SPARE, ROUNDS = 20, 3


def together(sentences: list[list[str]], words: list[str]) -> sparse.coo_array:
    """How often two words share a window. Nearer ones count for more, as in skip-gram."""
    rows = {word: row for row, word in enumerate(words)}
    tokens = np.array([rows[word] for sentence in sentences for word in sentence])
    sentence_of = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])
    counts = sparse.csr_array((len(words), len(words)))
    for gap in range(1, WINDOW + 1):
        near = sentence_of[gap:] == sentence_of[:-gap]
        weights = np.full(near.sum(), (WINDOW + 1 - gap) / WINDOW)
        pairs = (tokens[gap:][near], tokens[:-gap][near])
        counts += sparse.csr_array((weights, pairs), shape=counts.shape)
    return (counts + counts.T).tocoo()


def ppmi(counts: sparse.coo_array) -> sparse.csr_array:
    """The PPMI matrix. Rows have unit length, so that common words do not take all of the SVD."""
    totals = counts.sum(axis=1)
    chance = totals[counts.row] * totals[counts.col] ** SMOOTHING / (totals**SMOOTHING).sum()
    values = np.log(counts.data / chance).clip(min=0)
    lengths = np.sqrt(np.bincount(counts.row, values**2)).clip(min=1e-9)
    scaled = (values / lengths[counts.row]).astype(np.float32)
    return sparse.csr_array((scaled, (counts.row, counts.col)), shape=counts.shape)


def word_vectors(sentences: list[list[str]]) -> tuple[list[str], Floats]:
    """The words, commonest first, and their vectors."""
    counted = Counter(word for sentence in sentences for word in sentence)
    words = [word for word, _ in counted.most_common()]
    matrix = ppmi(together(sentences, words))
    basis = np.random.default_rng(0).standard_normal((len(words), WIDTH + SPARE), np.float32)
    for _ in range(ROUNDS):
        basis = np.linalg.qr(matrix.T @ (matrix @ basis)).Q
    left, values, _ = np.linalg.svd(matrix @ basis, full_matrices=False)
    vectors = (left * np.sqrt(values))[:, :WIDTH]
    # Two languages need one width, even if one has fewer words than that.
    return words, unit(np.pad(vectors, ((0, 0), (0, WIDTH - vectors.shape[1]))))
