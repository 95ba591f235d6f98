"""Scores the translation of single words, among the words of the target corpus."""

import math
import tempfile
import zlib
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from . import embeddings
from .experiments import Bench, Pairs, map_vectors
from .files import Floats, read_vectors, write_lines, write_pairs

FOLDS = 3
# As in termbridge's own CSLS.
NEIGHBOURS = 10


def candidates(bench: Bench) -> list[str]:
    """The target corpus's words. The recipe may leave out the quoted ones: those that occur
    mostly in sentences which are likelier by the source corpus's counts than by the target's."""
    source, target = map(bench.counts, bench.languages)
    if bench.recipe.quoted_words:
        return list(target)
    sizes = target.total() / source.total()
    odds = {word: math.log(sizes * (source[word] + 1) / (n + 1)) for word, n in target.items()}
    sentences = embeddings.sentences(bench.work, bench.languages[1])
    foreign = (sentence for sentence in sentences if sum(odds[word] for word in sentence) > 0)
    quoted = Counter(word for sentence in foreign for word in sentence)
    return [word for word, n in target.items() if 2 * quoted[word] <= n]


def word_map(bench: Bench, model: str | Path, gold: Pairs) -> float:
    """The MAP of a model, by `termbridge eval`."""
    sides = (list(bench.counts(bench.languages[0])), candidates(bench))
    lists = [write_lines(bench.work / f"words-{n}.txt", side) for n, side in enumerate(sides)]
    report = bench.ranked(model, lists, write_pairs(bench.work / "words-gold.tsv", gold))
    return report["all"]["map"]


def hubness(own: Floats, other: Floats) -> Floats:
    """Each word's mean cosine with its nearest in the other language."""
    count = min(NEIGHBOURS, len(other))
    blocks = (own[at : at + 1024] @ other.T for at in range(0, len(own), 1024))
    return np.concatenate([np.partition(b, -count)[:, -count:].mean(axis=1) for b in blocks])


def cross_validated(
    vectors: list[Path],
    seeds: Pairs,
    asked: Pairs,
    method: str = "multi-step",
    rank: str = "cosine",
    among: list[str] | None = None,
) -> float:
    """The MAP of the asked words, each mapped without its own seeds or those of its answers."""
    scores = []
    for fold in range(FOLDS):
        answers: dict[str, set[str]] = defaultdict(set)
        for word, answer in asked:
            if zlib.crc32(word.encode()) % FOLDS == fold:
                answers[word].add(answer)
        barred = set().union(*answers.values())
        kept = [(a, b) for a, b in seeds if a not in answers and b not in barred]
        with tempfile.TemporaryDirectory() as scratch:
            outs = [Path(scratch, name) for name in ("source.vec", "target.vec")]
            map_vectors(vectors, kept, method, outs)
            (sources, source), (targets, target) = map(read_vectors, outs)
        rows = {word: row for row, word in enumerate(targets)}
        places = {word: place for place, word in enumerate(among or targets)}
        target = target[[rows[word] for word in places]]
        penalty = hubness(target, source) / 2 if rank == "csls" else 0
        table = source[[sources.index(word) for word in answers]] @ target.T - penalty
        for row, right in zip(table, answers.values(), strict=True):
            found = [row[places[answer]] for answer in right if answer in places]
            scores.append(1 / (row >= max(found)).sum() if found else 0)
    return float(np.mean(scores))
