"""The files of a work folder, each named LANG.SUFFIX."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def read_lines(path: Path) -> list[str]:
    """The lines of a file that are not blank."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8; save it so") from error
    return [line for line in text.split("\n") if line.strip()]


def read_pairs(path: Path) -> list[tuple[str, str]]:
    rows = [line.split("\t" if "\t" in line else None) for line in read_lines(path)]
    if short := next((row for row in rows if len(row) < 2), None):
        raise ValueError(f"{path}: expected two cells, and found only {short[0]!r}")
    return [(row[0], row[1]) for row in rows]


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    """Writes the file whole or not at all, so that one that exists can be trusted."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    with partial.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)
    return partial.replace(path)


def write_pairs(path: Path, pairs: Iterable[tuple[str, object]]) -> Path:
    return write_lines(path, (f"{first}\t{second}" for first, second in pairs))


def read_vectors(path: Path) -> tuple[list[str], Floats]:
    """Reads a .vec that termbridge wrote, and scales each row to unit length, as lookups do."""
    rows = [line.split(" ", 1) for line in read_lines(path)[1:]]
    vectors = np.loadtxt([numbers for _, numbers in rows], dtype=np.float32, ndmin=2)
    return [word for word, _ in rows], unit(vectors)


def write_vectors(path: Path, words: list[str], vectors: Floats) -> Path:
    rows = (" ".join(f"{value:.6g}" for value in row) for row in vectors)
    lines = (f"{word} {row}" for word, row in zip(words, rows, strict=True))
    return write_lines(path, [f"{len(words)} {vectors.shape[1]}", *lines])


def unit(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), dtype=np.float32)
