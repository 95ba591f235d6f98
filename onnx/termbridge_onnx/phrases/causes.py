"""Varies one thing at a time, to show what each figure of the experiments is owed to."""

import tempfile
import zlib
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from simplemma import is_known

from ..command import termbridge
from . import cooccurrence, embeddings
from .experiments import WHOLE, Bench, show
from .files import read_pairs, read_vectors, write_lines, write_pairs, write_vectors
from .settings import SEED_FREQUENCY, TIED

FOLDS = 5
# A rarer word has too few contexts to be asked for.
LEAST_ASKED = 20
LOW_FREQUENCY = 5

Pairs = list[tuple[str, str]]


def cross_validated(vectors: list[Path], seeds: Pairs, asked: Pairs) -> float:
    """The MAP of the asked words among all the target's, each mapped without its own seeds."""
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
            dictionary = write_pairs(Path(scratch, "seeds.tsv"), kept)
            written = ("--out-source", outs[0], "--out-target", outs[1])
            termbridge("map", *vectors, *written, "--dictionary", dictionary)
            (sources, source), (targets, target) = map(read_vectors, outs)
        for word, right in answers.items():
            cosines = target @ source[sources.index(word)]
            best = max(cosines[targets.index(answer)] for answer in right)
            scores.append(1 / (cosines >= best).sum())
    return float(np.mean(scores))


def frequent(pairs: Pairs, counts: list[Counter[str]], least: int, least_target: int = 1) -> Pairs:
    return [(a, b) for a, b in pairs if counts[0][a] >= least and counts[1][b] >= least_target]


def counted(corpora: list[list[list[str]]]) -> list[Counter[str]]:
    return [Counter(word for sentence in corpus for word in sentence) for corpus in corpora]


def translations(bench: Bench) -> Pairs:
    """The seeds without the pairs of identical strings, which are seldom real translations."""
    return [(a, b) for a, b in read_pairs(bench.work / "seeds.tsv") if a != b]


def phrase_map(bench: Bench, model: Path, task: Path) -> float:
    return bench.cosine(model, task / "target.txt", task / "lookup-gold.tsv")["all"]["map"]


def seed_table(bench: Bench, task: Path) -> None:
    counts = counted([embeddings.sentences(bench.work, lang) for lang in bench.languages])
    seeds = read_pairs(bench.work / "seeds.tsv")
    asked = frequent(translations(bench), counts, LEAST_ASKED, LEAST_ASKED)
    print(f"\nADD\t{len(dict(asked))} held-out words\tphrases\twith the whole dictionary")
    for general in (False, True):
        for domain in ("skip-gram", "ppmi"):
            for least in (SEED_FREQUENCY, LOW_FREQUENCY):
                varied = replace(bench, domain=domain, min_frequency=least, seeds="seeds")
                name = varied.both if general else domain
                vectors = [varied.vectors(lang, name) for lang in bench.languages]
                benches = (varied, replace(varied, seeds=WHOLE))
                show(
                    f"{domain}{' and the stand-in' * general}, seeds seen {least} times",
                    cross_validated(vectors, frequent(seeds, counts, least), asked),
                    *(phrase_map(own, own.additive(name, "multi-step"), task) for own in benches),
                )


def comparability_table(bench: Bench) -> None:
    """Shows how much the texts' likeness matters, by also mapping a language onto itself."""
    source, target = (embeddings.sentences(bench.work, lang) for lang in bench.languages)
    translated, half = translations(bench), len(source) // 2
    same = [(word, word) for word in dict(translated)]
    trials = {
        "two languages": ([source[::2], target[::2]], translated),
        "one language, other documents": ([source[:half], source[half:]], same),
        "one language, other sentences of the same documents": ([source[::2], source[1::2]], same),
    }
    print("\nPPMI of half of the text\theld-out words")
    for name, (corpora, pairs) in trials.items():
        vectors = [
            write_vectors(bench.work / f"half-{side}.vec", *cooccurrence.word_vectors(corpus))
            for side, corpus in enumerate(corpora)
        ]
        counts = counted(corpora)
        asked = frequent(pairs, counts, LEAST_ASKED // 2, LEAST_ASKED // 2)
        show(name, cross_validated(vectors, frequent(pairs, counts, LOW_FREQUENCY), asked))


def stray_table(bench: Bench) -> None:
    """Scores single words without the source language's words that the target texts quote.

    The stand-in puts such a word nearest to itself, ahead of its translation.
    """
    source, target = bench.languages
    sentences = embeddings.sentences(bench.work, target)
    foreign = {w: is_known(w, source) - is_known(w, target) for w in set().union(*sentences)}
    native = [sentence for sentence in sentences if sum(map(foreign.__getitem__, sentence)) < 0]
    words = [word for word, count in counted([native])[0].items() if count > 1]
    candidates = write_lines(bench.work / "native-words.txt", words)
    model = replace(bench, seeds="seeds").additive(bench.both, "multi-step")
    print(f"\nMAP of single words, among the {len(words)} of sentences that are mostly {target}")
    show("multi-step", bench.cosine(model, candidates, bench.work / "words-gold.tsv")["all"]["map"])


def training_table(bench: Bench, task: Path) -> None:
    trials = [
        ("rnn", "untied", replace(TIED, tied=False)),
        ("rnn", "slow", replace(TIED, recurrent_rate=TIED.encoder_rate)),
        ("tf-rnn", "fast", replace(TIED, encoder_rate=TIED.recurrent_rate)),
    ]
    print("\nThe tied preset, with one change\tphrases")
    for kind, change, settings in trials:
        model = bench.trained(kind, settings, f"-{change}")
        show(f"{kind}, {change}", phrase_map(bench, model, task))


def run(bench: Bench, task: Path) -> None:
    seed_table(bench, task)
    comparability_table(bench)
    stray_table(bench)
    training_table(bench, task)
