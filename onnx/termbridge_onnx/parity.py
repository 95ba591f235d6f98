"""Compares the Rust encoder's vectors with the original's."""

import numpy as np
from numpy.typing import NDArray

from .command import encode

Floats = NDArray[np.float64]


def termbridge_vectors(command: str | None, model: str, precision: str, terms: list[str]) -> Floats:
    """Runs `termbridge model encode` on the CPU. Raises ValueError with its message."""
    options = ("--precision", precision, "--device", "cpu")
    return np.array(encode(model, "und", terms, *options, program=command))


def cosines(first: Floats, second: Floats) -> Floats:
    """The cosine of each row with its counterpart."""
    first, second = first.astype(np.float64), second.astype(np.float64)
    lengths = np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1)
    return np.asarray((first * second).sum(axis=1) / lengths)
