"""Chooses the settings on one pair of languages, so that another can be scored once.

The choice reads no reference list. Its words are the dictionary's, and its phrases are labelled
by the pretrained encoder.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from ..command import termbridge
from .experiments import Bench, Pairs, phrase_row, show
from .files import read_lines, read_pairs, write_pairs
from .prepare import Lemmatiser, is_word
from .settings import Recipe, Settings
from .words import candidates, cross_validated, word_map

Options = Mapping[str, Sequence[Any]]
Point = TypeVar("Point", Recipe, Settings)

MAPS: Options = {
    "domain": ("skip-gram", "ppmi"),
    "min_frequency": (50, 10, 2),
    "share": (0.5, 0.75, 0.25, 0),
    "method": ("multi-step", "orthogonal", "least-squares"),
    "identical_seeds": (True, False),
}
WORD_RETRIEVAL: Options = {"quoted_words": (True, False), "rank": ("cosine", "csls")}
PHRASE_RETRIEVAL: Options = {"rank": ("cosine", "csls")}
STOP_WORDS: Options = {"stop_words": (True, False)}
PAPERS_RETRIEVAL: dict[str, Any] = {"rank": "cosine", "quoted_words": True}
RATES: Options = {"encoder_rate": (3e-6, 3e-5, 3e-4)}
# How often an asked word and its answer occur at least. Rarer ones have too few contexts.
LEAST_ASKED, LEAST_ANSWER = 20, 5
# Of a pair of phrases. Surer pairs alone are too few to tell settings apart.
LEAST_CONFIDENCE = 0.5


@dataclass(frozen=True)
class Choice:
    words: Recipe
    phrases: Recipe
    training: Settings


def climb(start: Point, options: Options, score: Callable[[Point], float]) -> Point:
    """Changes one setting at a time to its best value, until no change raises the score."""
    best, scores = start, {start: score(start)}
    show("start", scores[start])
    while True:
        before = best
        for name, values in options.items():
            for value in values:
                tried = replace(best, **{name: value})
                if tried not in scores:
                    scores[tried] = score(tried)
                    is_better = scores[tried] > scores[best]
                    show(f"{name} = {value}{', taken' * is_better}", scores[tried])
                    best = tried if is_better else best
        if best == before:
            return best


def remembered(path: Path, score: Callable[[Point], float]) -> Callable[[Point], float]:
    """Keeps the scores in a file, so that a choice goes on where it was stopped."""

    def look_up(point: Point) -> float:
        known = dict(read_pairs(path)) if path.exists() else {}
        if repr(point) not in known:
            known[repr(point)] = str(score(point))
            write_pairs(path, known.items())
        return float(known[repr(point)])

    return look_up


def held_out_words(bench: Bench) -> Pairs:
    """The dictionary's pairs for the extracted terms of one word. A word counts as its own
    translation only if the target language has it, since most such pairs are noise."""
    source, target = bench.languages
    lemmatise, counts = Lemmatiser(bench.work, source), [bench.counts(source), bench.counts(target)]
    terms = {" ".join(lemmatise(t)) for t in read_lines(bench.work / f"{source}.phrases.txt")}
    return [
        (a, b)
        for a, b in read_pairs(bench.work / "seeds.tsv")
        if a in terms and counts[0][a] >= LEAST_ASKED and counts[1][b] >= LEAST_ANSWER
        if a != b or is_word(b, target)
    ]


def labelled_phrases(bench: Bench, lists: list[Path]) -> Path:
    """The likely pairs of `align` whose source has several words. An answer's other inflections
    are right too, since word vectors of lemmas cannot tell them apart."""
    path = bench.work / "labelled-phrases.tsv"
    if not path.exists():
        options = ("--min-confidence", str(LEAST_CONFIDENCE), "--format", "jsonl")
        aligned = termbridge("align", bench.index(bench.model, lists), *bench.direction, *options)
        lemmatise = Lemmatiser(bench.work, bench.languages[1])
        spellings: dict[tuple[str, ...], list[str]] = {}
        for term in read_lines(lists[1]):
            spellings.setdefault(tuple(lemmatise(term)), []).append(term)
        pairs = [
            (row["source"], answer)
            for row in map(json.loads, aligned.splitlines())
            if " " in row["source"] and row["source"].lower() != row["target"].lower()
            for answer in spellings.get(tuple(lemmatise(row["target"])), [row["target"]])
        ]
        if not pairs:
            raise ValueError(f"no phrases in {bench.work} could be paired; give more text")
        write_pairs(path, pairs)
    return path


def choose_for_words(bench: Bench) -> Recipe:
    asked = held_out_words(bench)
    if not asked:
        raise ValueError(f"the dictionary translates no common term in {bench.work}")

    def measure(recipe: Recipe) -> float:
        own = replace(bench, recipe=recipe)
        given = [own.joined(lang) for lang in own.languages], own.seed_pairs(), asked
        return cross_validated(*given, recipe.method, recipe.rank, candidates(own))

    print(f"\nMAP of {len(dict(asked))} held-out words, {'-'.join(bench.languages)}")
    score = remembered(bench.work / "word-scores.tsv", measure)
    # The map is chosen under the paper's retrieval, so that it can be compared under that too.
    return climb(climb(Recipe(), MAPS, score), WORD_RETRIEVAL, score)


def choose_for_phrases(bench: Bench, preset: Settings) -> tuple[Recipe, Settings]:
    lists = [bench.work / f"{lang}.phrases.txt" for lang in bench.languages]
    gold = labelled_phrases(bench, lists)

    def added(recipe: Recipe) -> float:
        with bench.trial(recipe) as own:
            return own.ranked(own.additive(), lists, gold)["all"]["map"]

    count, pair = len(dict(read_pairs(gold))), "-".join(bench.languages)
    print(f"\nMAP of ADD on {count} model-labelled phrases, {pair}")
    score = remembered(bench.work / "phrase-scores.tsv", added)
    recipe = climb(climb(Recipe(), {**STOP_WORDS, **MAPS}, score), PHRASE_RETRIEVAL, score)
    chosen = replace(bench, recipe=recipe)

    def trained(settings: Settings) -> float:
        return chosen.ranked(chosen.trained("tf-rnn", settings), lists, gold)["all"]["map"]

    print("\nMAP of TF-RNN on them")
    measure = remembered(chosen.output("training-scores.tsv"), trained)
    # Training is slow, so each rate gets one epoch, and the best goes on while its score rises.
    best = climb(replace(preset, epochs=1), RATES, measure)
    while best.epochs < preset.epochs:
        longer = replace(best, epochs=best.epochs + 1)
        show(f"epochs = {longer.epochs}", measure(longer))
        if measure(longer) <= measure(best):
            break
        best = longer
    return recipe, best


def choose(scored: Bench, lang: str, corpora: Path, dictionary: Path, preset: Settings) -> Choice:
    """Chooses with the scored bench's source language, and `lang` in place of its target."""
    languages = [scored.languages[0], lang]
    bench = Bench(scored.work / "-".join(languages), languages, scored.model, scored.vector_epochs)
    bench.prepare([corpora / own for own in languages], dictionary, [])
    choice = Choice(choose_for_words(bench), *choose_for_phrases(bench, preset))
    rate, epochs = choice.training.encoder_rate, choice.training.epochs
    print(f"\nWords: {choice.words}\nPhrases: {choice.phrases}\nRate {rate}, epochs {epochs}")
    return choice


def report(words: Bench, phrases: Bench, training: Settings, single: Path, task: Path) -> None:
    """Scores the chosen settings, with their own retrieval and with the paper's."""

    def both(bench: Bench) -> list[Bench]:
        return [bench, replace(bench, recipe=replace(bench.recipe, **PAPERS_RETRIEVAL))]

    print("\nMAP of single words\tas chosen\tby cosine, among all words")
    gold = read_pairs(single)[1:]
    for name, model in (("map", words.additive()), ("tf-rnn", words.trained("tf-rnn", training))):
        show(name, *(word_map(own, model, gold) for own in both(words)))

    print("\nMAP of phrases\tsame length\tdifferent length\tall")
    lists = [task / "source.txt", task / "target.txt"]
    models = {"ADD": phrases.additive(), "tf-rnn": phrases.trained("tf-rnn", training)}
    for name, model in models.items():
        for rank, own in {own.recipe.rank: own for own in both(phrases)}.items():
            phrase_row(f"{name}, {rank}", own.ranked(model, lists, task / "lookup-gold.tsv"))
