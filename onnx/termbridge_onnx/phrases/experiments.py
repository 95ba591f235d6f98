"""Redoes both papers' experiments. A step whose result is in the work folder is not run again."""

import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..command import termbridge
from . import embeddings
from .export import export, word_model
from .files import read_lines, read_pairs, write_lines, write_pairs
from .prepare import prepare, seeds
from .settings import KINDS, PHRASES, Recipe, Settings
from .train import train

# The hits that MAP looks at. One further down would add under 0.001.
DEPTH = 1000
# The seeds with the references' words left in.
WHOLE = "seeds.whole"

Pairs = list[tuple[str, str]]
Report = dict[str, dict[str, float]]


def show(name: str, *figures: float) -> None:
    print(name, *(f"{figure:.3f}" for figure in figures), sep="\t", flush=True)


def map_vectors(vectors: list[Path], seeds: Pairs, method: str, outs: list[Path]) -> None:
    dictionary = write_pairs(outs[0].with_name("used-seeds.tsv"), seeds)
    written = ("--out-source", outs[0], "--out-target", outs[1])
    termbridge("map", *vectors, *written, "--dictionary", dictionary, "--method", method)


@dataclass(frozen=True)
class Bench:
    """Two prepared corpora, and the models that are made from them."""

    work: Path
    languages: list[str]
    # The pretrained encoder: it helps to extract phrases, and stands in for general vectors.
    model: str
    vector_epochs: int
    recipe: Recipe = field(default_factory=Recipe)
    seeds: str = "seeds"
    # Where maps and models go, if not into the work folder.
    scratch: Path | None = None

    @contextmanager
    def trial(self, recipe: Recipe) -> Iterator["Bench"]:
        """The bench with another recipe, whose maps and models are not kept."""
        with tempfile.TemporaryDirectory() as scratch:
            yield replace(self, recipe=recipe, scratch=Path(scratch))

    def output(self, name: str) -> Path:
        """The path of a map or a model, which names all that its word vectors depend on."""
        own = self.recipe
        parts = (own.domain, own.share, own.method, own.min_frequency, self.seeds)
        folder = "-".join(map(str, parts)) + ("" if own.identical_seeds else "-translated")
        return (self.scratch or self.work) / folder / name

    def prepare(self, texts: list[Path], dictionary: Path, references: list[Path]) -> None:
        for lang, own in zip(self.languages, texts, strict=True):
            if not (self.work / f"{lang}.txt").exists():
                prepare(self.work, lang, own, self.model, PHRASES)
        seeds(self.work, self.languages, dictionary, references)
        seeds(self.work, self.languages, dictionary, [], WHOLE)

    def counts(self, lang: str) -> Counter[str]:
        return Counter({word: int(n) for word, n in read_pairs(self.work / f"{lang}.counts.tsv")})

    def vectors(self, lang: str, kind: str) -> Path:
        path = self.work / f"{lang}.{kind}.vec"
        if not path.exists():
            # The stand-in's axes are of both languages together.
            languages = self.languages if kind == "stand-in" else [lang]
            embeddings.make(kind, self.work, languages, self.model, self.vector_epochs)
        return path

    def joined(self, lang: str) -> Path:
        """The recipe's vectors, before they are mapped."""
        domain, share = self.recipe.domain, self.recipe.share
        if share == 1:
            return self.vectors(lang, domain)
        path = self.work / f"{lang}.{domain}-{share}.vec"
        if not path.exists():
            parts = self.vectors(lang, domain), self.vectors(lang, "stand-in")
            embeddings.joined(path, *parts, share)
        return path

    def seed_pairs(self) -> Pairs:
        counts, own = self.counts(self.languages[0]), self.recipe
        return [
            (a, b)
            for a, b in read_pairs(self.work / f"{self.seeds}.tsv")
            if counts[a] >= own.min_frequency and (own.identical_seeds or a != b)
        ]

    def mapped(self) -> dict[str, Path]:
        outs = {lang: self.output(f"{lang}.vec") for lang in self.languages}
        if not outs[self.languages[1]].exists():
            vectors = [self.joined(lang) for lang in self.languages]
            map_vectors(vectors, self.seed_pairs(), self.recipe.method, list(outs.values()))
        return outs

    def summed(self, name: str, *options: str | Path) -> Path:
        """A model in which a phrase is the sum of its words."""
        out = self.output(name)
        return out if out.exists() else word_model(out, self.work, self.mapped(), *options)

    def additive(self) -> Path:
        if self.recipe.stop_words:
            return self.summed("add-plain")
        return self.summed("add", "--skip-stop-words")

    def cmwep(self) -> Path:
        recipe = Recipe("fasttext", share=1, min_frequency=1, method="orthogonal")
        options: list[str | Path] = ["--skip-stop-words", "--dictionary", self.work / "seeds.tsv"]
        for lang in self.languages:
            options += ["--subwords", f"{lang}={self.work / lang}.fasttext.bin"]
        return replace(self, recipe=recipe, seeds="seeds").summed("cmwep", *options)

    def trained(self, kind: str, settings: Settings) -> Path:
        """Trains an encoder, going on from a shorter run at the same rate if there was one."""
        name = f"{kind}-{settings.rate(kind)}"
        out = self.output(f"{name}-{settings.epochs}{'-plain' * self.recipe.stop_words}")
        if not out.exists():
            checkpoint = self.output(f"{name}.pt")
            train(self.work, self.mapped(), kind, checkpoint, settings)
            export(checkpoint, out, skip_stop_words=not self.recipe.stop_words)
        return out

    @property
    def direction(self) -> list[str]:
        return ["--from", self.languages[0], "--to", self.languages[1]]

    def index(self, model: str | Path, lists: list[Path], *options: str) -> Path:
        """Builds an index of one or two term lists, of which the last is the target language's."""
        index = self.work / "scored.tb"
        named = zip(self.languages[-len(lists) :], lists, strict=True)
        terms = [f"--terms={lang}={path}" for lang, path in named]
        termbridge("build", index, *terms, "--model", model, "--force", *options)
        return index

    def score(self, *command: str | Path) -> Report:
        report: Report = json.loads(
            termbridge(*command, *self.direction, "-k", DEPTH, "--format", "json")
        )
        return report

    def ranked(self, model: str | Path, lists: list[Path], gold: Path) -> Report:
        """Scores a model by the recipe's ranking. Only CSLS needs the source language's list."""
        rank = self.recipe.rank
        index = self.index(model, lists[1:] if rank == "cosine" else lists, "--no-adapt")
        return self.score("eval", index, gold, "--rank", rank, "--exact")


def phrase_row(name: str, report: Report) -> None:
    groups = ("same-length", "different-length", "all")
    show(name, *(report.get(group, {}).get("map", 0) for group in groups))


def phrase_table(bench: Bench, models: dict[str, Path], task: Path) -> None:
    gold, lists = task / "lookup-gold.tsv", [task / "source.txt", task / "target.txt"]
    print("\nMAP of phrases\tsame length\tdifferent length\tall")
    for name, own in (("CMCBP", WHOLE), ("CMCBP, without the references' words", "seeds")):
        options = ["--dictionary", f"{bench.work / own}.tsv", "--candidates", str(lists[1])]
        phrase_row(name, bench.score("baseline", bench.work, gold, *options))
    for name, model in models.items():
        phrase_row(name, bench.ranked(model, lists, gold))
    phrase_row(f"{bench.model}, cosine", bench.ranked(bench.model, lists, gold))
    learned = bench.score("eval", bench.index(bench.model, lists), gold)
    phrase_row(f"{bench.model}, learned", learned)


def retrieval_table(bench: Bench, *references: Pairs) -> None:
    """Scores the first reference, with the terms of all the references as candidates."""
    gold = write_pairs(bench.work / "phrases-gold.tsv", references[0])
    sides = zip(*(pair for reference in references for pair in reference), strict=True)
    lists = [write_lines(bench.work / f"listed-{n}.txt", side) for n, side in enumerate(sides)]
    print("\nAmong the references' terms\tP@1\tP@5\tP@10")
    for name, model in (("CMWEP", bench.cmwep()), (bench.model, bench.model)):
        index = bench.index(model, lists, "--no-adapt")
        for rank in ("cosine", "isf", "csls"):
            report = bench.score("eval", index, gold, "--rank", rank, "--exact")["all"]
            show(f"{name}, {rank}", *(report[f"p@{k}"] for k in (1, 5, 10)))


def mining_table(bench: Bench, dictionary: Path, task: Path) -> None:
    bench = replace(bench, work=bench.work / "mining", model="none")
    corpus, gold = task / "corpus.tsv", task / "mine-gold.tsv"
    sides = zip(bench.languages, zip(*read_pairs(corpus), strict=True), strict=True)
    texts = [write_lines(bench.work / f"{lang}.raw.txt", side) for lang, side in sides]
    bench.prepare(texts, dictionary, [gold])

    def loose(text: str) -> str:
        return text.lower().replace("’", "'")

    right = {(loose(source), loose(target)) for source, target in read_pairs(gold)}
    print("\nMining with CMWEP\tP@1")
    for rank in ("cosine", "isf", "csls", "auto"):
        options = ("--input", gold, "--model", bench.cmwep(), "--rank", rank)
        mined = termbridge("mine", *bench.direction, corpus, *options, "--format", "tsv")
        pairs = {tuple(loose(line).split("\t")[:2]) for line in mined.splitlines()}
        show(rank, len(pairs & right) / len({source for source, _ in right}))


def samples(bench: Bench, models: dict[str, Path]) -> None:
    """With no reference, each model's answers for a few phrases, to be read."""
    source, target = (bench.work / f"{lang}.phrases.txt" for lang in bench.languages)
    phrases = [phrase for phrase in read_lines(source) if " " in phrase][:100:10]
    for name, model in models.items():
        index = bench.index(model, [target], "--no-adapt")
        print(f"\n{name}")
        print(termbridge("lookup", index, *bench.direction, "-k", 1, "--format=tsv", *phrases))


def references(bench: Bench, corpora: Path) -> list[Path]:
    """The lists of phrases and of single words. Their first lines name the languages."""
    pair = "-".join(bench.languages)
    return [corpora / f"reference-{kind}-word.{pair}.tsv" for kind in ("multi", "single")]


def run(
    bench: Bench, corpora: Path, settings: Settings, baseline_epochs: int | None, task: Path | None
) -> None:
    models = {"ADD": bench.additive()}
    brief = settings if baseline_epochs is None else replace(settings, epochs=baseline_epochs)
    for kind in KINDS if brief.epochs else KINDS[:1]:
        models[kind] = bench.trained(kind, settings if kind == "tf-rnn" else brief)
    if task:
        phrase_table(bench, models, task)
        retrieval_table(bench, *(read_pairs(path)[1:] for path in references(bench, corpora)))
    else:
        samples(bench, models)
