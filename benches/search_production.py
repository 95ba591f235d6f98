"""Measures search with no model, a host that is harvested in updates, and the cost of an update.

Needs `cargo build --release --features fit`. docs/benchmarks.md has the results.
"""

import argparse
import itertools
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

FIELDS = ["--field", "title", "--field", "body", "--id", "id"]
UPDATES = 20


class Termbridge:
    def __init__(self, args: argparse.Namespace, work: Path) -> None:
        self.args, self.work = args, work

    def harvest(self, index: str, documents: Path, lang: str, *flags: str) -> float:
        """Returns the seconds that the whole process took."""
        command = [self.args.program, "harvest", self.work / index, documents, "--lang", lang]
        start = time.perf_counter()
        subprocess.run([*command, *FIELDS, *flags, "--model", self.args.model], check=True)
        return time.perf_counter() - start

    def mrr(self, index: str, task: Path, *flags: str) -> float:
        source, target = task.name.split("-")[-2:]
        command = [self.args.program, "search", self.work / index, task / "docs.jsonl", *FIELDS]
        command += ["--from", source, "--to", target, "--judgements", task / "search-gold.tsv"]
        environment = dict(os.environ)
        if self.args.left_out:
            weights = self.args.left_out / f"without-{task.name}.json"
            environment["TERMBRIDGE_SEARCH_WEIGHTS"] = str(weights)
        done = subprocess.run(
            [*command, *flags, "--format=jsonl"], check=True, capture_output=True, env=environment
        )
        return float(json.loads(done.stdout)["translated"]["mrr"])

    def write(self, name: str, lines: list[str]) -> Path:
        (self.work / name).write_text("\n".join(lines), encoding="utf-8")
        return self.work / name


def without_model(termbridge: Termbridge, tasks: list[Path]) -> None:
    rows = []
    for task in tasks:
        source, target = task.name.split("-")[-2:]
        termbridge.harvest(task.name, task / "docs.jsonl", target, "--from", source)
        rows.append([termbridge.mrr(task.name, task, *flag) for flag in [[], ["--model=none"]]])
        size = sum(file.stat().st_size for file in (termbridge.work / task.name).iterdir())
        print(task.name, *(f"{mrr:.3f}" for mrr in rows[-1]), f"{size / 1e6:.0f} MB", flush=True)
    print("mean", *(f"{statistics.mean(column):.3f}" for column in zip(*rows, strict=True)))


def in_updates(termbridge: Termbridge, tasks: list[Path]) -> None:
    for task in tasks:
        target, updated = task.name.split("-")[-1], f"{task.name}-updated"
        termbridge.harvest(task.name, task / "docs.jsonl", target)
        lines = (task / "docs.jsonl").read_text(encoding="utf-8").splitlines()
        for at in range(UPDATES):
            part = lines[at * len(lines) // UPDATES : (at + 1) * len(lines) // UPDATES]
            termbridge.harvest(updated, termbridge.write("part.jsonl", part), target, "--update")
        print(task.name, *(f"{termbridge.mrr(one, task):.3f}" for one in [task.name, updated]))


def update_cost(termbridge: Termbridge, phrase_lists: list[Path]) -> None:
    """Each document is a dozen phrases of a German list, drawn by Zipf's law."""
    phrases = phrase_lists[0].read_text(encoding="utf-8").splitlines()
    generator = random.Random(1)
    generator.shuffle(phrases)
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(phrases) + 1)))

    def documents(ids: range) -> Path:
        def line(number: int) -> str:
            title, *body = generator.choices(phrases, cum_weights=weights, k=12)
            return json.dumps({"id": number, "title": title, "body": ". ".join(body)})

        return termbridge.write("documents.jsonl", list(map(line, ids)))

    whole = termbridge.harvest("large", documents(range(100_000)), "de")
    starts = range(100_000, 101_000, 100)
    parts = (documents(range(start, start + 100)) for start in starts)
    times = [termbridge.harvest("large", part, "de", "--update") for part in parts]
    median, slowest = statistics.median(times), max(times)
    print(f"whole {whole:.1f} s; update {median:.2f} s, or 1/{whole / median:.0f}", end="; ")
    print(f"the slowest of ten 1/{whole / slowest:.0f}")


def main() -> None:
    measures = {"without-model": without_model, "updates": in_updates, "cost": update_cost}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("inputs", type=Path, nargs="+", help="tasks, or for cost a list of phrases")
    parser.add_argument("--model", default="labse")
    parser.add_argument("--left-out", type=Path, help="termbridge-fit's folder of work")
    parser.add_argument("--keep", type=Path, help="a folder to keep the indexes in")
    parser.add_argument("--program", default="target/release/termbridge")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measures[args.measure](Termbridge(args, args.keep or Path(folder)), args.inputs)


if __name__ == "__main__":
    main()
