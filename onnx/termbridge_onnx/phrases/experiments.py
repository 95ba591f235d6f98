"""Redoes both papers' experiments. A step whose result is in the work folder is not run again."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from ..command import termbridge
from . import embeddings
from .export import export, word_model
from .files import read_lines, read_pairs, write_lines, write_pairs
from .prepare import prepare, seeds
from .settings import KINDS, PHRASES, SEED_FREQUENCY, Settings
from .train import train

# The hits that MAP looks at. One further down would add under 0.001.
DEPTH = 1000
# Each kind of domain vectors, concatenated with the stand-in.
BOTH = {"skip-gram": "both", "ppmi": "ppmi-both"}
# The seeds with the references' words left in.
WHOLE = "seeds.whole"

Report = dict[str, dict[str, float]]


def show(name: str, *figures: float) -> None:
    print(name, *(f"{figure:.3f}" for figure in figures), sep="\t", flush=True)


@dataclass(frozen=True)
class Bench:
    """Two prepared corpora, and the models that are made from them."""

    work: Path
    languages: list[str]
    # The pretrained encoder: it helps to extract phrases, and stands in for general vectors.
    model: str
    vector_epochs: int
    domain: str = "skip-gram"
    min_frequency: int = SEED_FREQUENCY
    seeds: str = "seeds"

    @property
    def both(self) -> str:
        return BOTH[self.domain]

    @property
    def seeding(self) -> str:
        """The suffix of the files that come from other seeds than the usual ones."""
        least = "" if self.min_frequency == SEED_FREQUENCY else f".{self.min_frequency}"
        return least + self.seeds.removeprefix("seeds")

    def prepare(self, texts: list[Path], dictionary: Path, references: list[Path]) -> None:
        for lang, own in zip(self.languages, texts, strict=True):
            if not (self.work / f"{lang}.txt").exists():
                prepare(self.work, lang, own, self.model, PHRASES)
        seeds(self.work, self.languages, dictionary, references)
        seeds(self.work, self.languages, dictionary, [], WHOLE)

    def vectors(self, lang: str, name: str) -> Path:
        path = self.work / f"{lang}.{name}.vec"
        if path.exists():
            return path
        if name == self.both:
            parts = (self.vectors(lang, part) for part in (self.domain, "stand-in"))
            termbridge("vectors", *parts, "--output", path)
        else:
            # The stand-in's axes are of both languages together.
            languages = self.languages if name == "stand-in" else [lang]
            embeddings.make(name, self.work, languages, self.model, self.vector_epochs)
        return path

    def mapped(self, name: str, method: str) -> dict[str, Path]:
        suffix = f"{name}.{method}{self.seeding}.vec"
        outs = {lang: self.work / f"{lang}.{suffix}" for lang in self.languages}
        source, target = outs.values()
        if not target.exists():
            counts = self.work / f"{self.languages[0]}.counts.tsv"
            termbridge(
                "map",
                *(self.vectors(lang, name) for lang in self.languages),
                *("--out-source", source, "--out-target", target, "--method", method),
                *("--dictionary", self.work / f"{self.seeds}.tsv"),
                *("--counts", counts, "--min-frequency", self.min_frequency),
            )
        return outs

    def summed(self, name: str, mapped: dict[str, Path], *options: str | Path) -> Path:
        """A model in which a phrase is the sum of its words."""
        out = self.work / name
        return out if out.exists() else word_model(out, self.work, mapped, *options)

    def additive(self, name: str, method: str) -> Path:
        mapped = self.mapped(name, method)
        return self.summed(f"add-{name}-{method}{self.seeding}", mapped, "--skip-stop-words")

    def cmwep(self) -> Path:
        mapped = replace(self, seeds="seeds", min_frequency=1).mapped("fasttext", "orthogonal")
        options: list[str | Path] = ["--skip-stop-words", "--dictionary", self.work / "seeds.tsv"]
        for lang in self.languages:
            options += ["--subwords", f"{lang}={self.work / lang}.fasttext.bin"]
        return self.summed("cmwep", mapped, *options)

    def trained(self, kind: str, settings: Settings, variant: str = "") -> Path:
        name = f"{kind}{variant}{self.seeding}"
        out, checkpoint = self.work / name, self.work / f"{name}.pt"
        if not out.exists():
            train(self.work, self.mapped(self.both, "multi-step"), kind, checkpoint, settings)
            export(checkpoint, out, skip_stop_words=True)
        return out

    def exported(self, kind: str, variant: str, **options: bool) -> Path:
        """Another model from a trained encoder's checkpoint."""
        out = self.work / f"{kind}{variant}{self.seeding}"
        checkpoint = self.work / f"{kind}{self.seeding}.pt"
        return out if out.exists() else export(checkpoint, out, **options)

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

    def cosine(self, model: str | Path, candidates: Path, gold: Path) -> Report:
        index = self.index(model, [candidates], "--no-adapt")
        return self.score("eval", index, gold, "--rank", "cosine", "--exact")


def phrase_table(bench: Bench, models: dict[str, Path], task: Path) -> None:
    gold, lists = task / "lookup-gold.tsv", [task / "source.txt", task / "target.txt"]

    def row(name: str, report: Report) -> None:
        groups = ("same-length", "different-length", "all")
        show(name, *(report.get(group, {}).get("map", 0) for group in groups))

    print("\nMAP of phrases\tsame length\tdifferent length\tall")
    for name, own in (("CMCBP", WHOLE), ("CMCBP, without the references' words", "seeds")):
        options = ["--dictionary", f"{bench.work / own}.tsv", "--candidates", str(lists[1])]
        row(name, bench.score("baseline", bench.work, gold, *options))
    for name, model in models.items():
        row(name, bench.cosine(model, lists[1], gold))
    row(f"{bench.model}, cosine", bench.cosine(bench.model, lists[1], gold))
    row(f"{bench.model}, learned", bench.score("eval", bench.index(bench.model, lists), gold))


def word_table(bench: Bench, tree_free: Path, words: list[tuple[str, str]]) -> None:
    counted = read_pairs(bench.work / f"{bench.languages[1]}.counts.tsv")
    candidates = write_lines(bench.work / "words.txt", (word for word, _ in counted))
    gold = write_pairs(bench.work / "words-gold.tsv", words)
    print("\nMAP of single words")
    models: dict[str, str | Path] = {
        f"{method}{note}": bench.additive(name, method)
        for name, note in ((bench.both, ""), (bench.domain, ", domain vectors alone"))
        for method in ("least-squares", "multi-step")
    }
    models["tf-rnn"], models[bench.model] = tree_free, bench.model
    for name, model in models.items():
        show(name, bench.cosine(model, candidates, gold)["all"]["map"])


def retrieval_table(bench: Bench, *references: list[tuple[str, str]]) -> None:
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


def run(
    bench: Bench,
    corpora: Path,
    dictionary: Path,
    settings: Settings,
    baseline_epochs: int | None,
    task: Path | None,
    mining: Path | None,
) -> None:
    pair = "-".join(bench.languages)
    lists = [corpora / f"reference-{kind}-word.{pair}.tsv" for kind in ("multi", "single")]
    references = [*lists, task / "lookup-gold.tsv"] if task else []
    bench.prepare([corpora / lang for lang in bench.languages], dictionary, references)
    models = {
        "ADD": bench.additive(bench.both, "multi-step"),
        "ADD, domain vectors alone": bench.additive(bench.domain, "multi-step"),
    }
    brief = settings if baseline_epochs is None else replace(settings, epochs=baseline_epochs)
    for kind in KINDS if brief.epochs else KINDS[:1]:
        models[kind] = bench.trained(kind, settings if kind == "tf-rnn" else brief)
        if task:
            untrained = bench.exported(kind, "-untrained", skip_stop_words=True, trained=False)
            models[f"{kind}, untrained"] = untrained
    mapped = bench.mapped(bench.both, "multi-step")
    models["ADD, with stop words"] = bench.summed(f"add-plain{bench.seeding}", mapped)
    models["tf-rnn, with stop words"] = bench.exported("tf-rnn", "-plain")
    if task:
        # Their first lines name the languages.
        phrases, words = (read_pairs(path)[1:] for path in lists)
        # A single word that is a seed would be given its answer.
        held_out = replace(bench, seeds="seeds")
        tree_free = held_out.trained("tf-rnn", settings)
        if held_out != bench:
            models["tf-rnn, without the references' words"] = tree_free
        phrase_table(bench, models, task)
        word_table(held_out, tree_free, words)
        retrieval_table(bench, phrases, words)
    else:
        samples(bench, models)
    if mining:
        mining_table(bench, dictionary, mining)
