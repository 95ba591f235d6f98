"""Varies one thing at a time, to show what the figure for single words is owed to."""

from dataclasses import replace
from pathlib import Path

from .choice import MAPS, PAPERS_RETRIEVAL
from .experiments import WHOLE, Bench, show
from .files import read_pairs
from .prepare import Lemmatiser
from .settings import Recipe
from .words import word_map


def run(bench: Bench, reference: Path) -> None:
    gold = read_pairs(reference)[1:]

    def score(recipe: Recipe, seeds: str = "seeds") -> float:
        with replace(bench, seeds=seeds).trial(recipe) as own:
            return word_map(own, own.additive(), gold)

    ours, theirs = replace(bench.recipe, **PAPERS_RETRIEVAL), Recipe()
    print("\nMAP of single words, by cosine among all words\theld out\twith the whole dictionary")
    recipes = {
        "these settings": ours,
        "the paper's": theirs,
        "the paper's, by least squares": replace(theirs, method="least-squares"),
    }
    for name, recipe in recipes.items():
        show(name, score(recipe), score(recipe, WHOLE))

    print("\nThese settings, with one change\theld out")
    changes = [(name, getattr(theirs, name)) for name in MAPS] + [("share", 0), ("share", 1)]
    for name, value in changes:
        if getattr(ours, name) != value:
            show(f"{name} = {value}", score(replace(ours, **{name: value})))

    source, target = map(bench.counts, bench.languages)
    lemmatise = Lemmatiser(bench.work, bench.languages[0])
    answerable = {a for a, b in gold if b in target and any(w in source for w in lemmatise(a))}
    print(f"\n{len(answerable)} of {len(dict(gold))} words have a vector and a candidate answer")
