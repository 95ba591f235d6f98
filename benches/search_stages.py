"""Scores each stage of search on some tasks, and times a query through it.

Needs `cargo build --release --features fit --examples`. docs/benchmarks.md has the results.
"""

import argparse
import os
import re
import statistics
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

MILLISECONDS = {"µs": 1e-3, "ms": 1.0, "s": 1e3}
DEBIAN_DICTIONARIES = {
    "de": "trans/de-en",
    "fr": "dictd/freedict-eng-fra.dict.dz",
    "ru": "dictd/freedict-eng-rus.dict.dz",
}
STAGES = {
    "expansion": [],
    "background": ["--background"],
    "passages": ["--passages"],
    "rerank": ["--rerank"],
    "all": ["--background", "--passages", "--rerank"],
}


def grouped(lines: list[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for line in lines:
        query, document = line.split("\t")[:2]
        groups[query].append(document)
    return groups


def reciprocal_rank(found: list[str], relevant: list[str]) -> float:
    return next((1 / rank for rank, one in enumerate(found, 1) if one in relevant), 0.0)


def run(task: Path, stage: str, args: argparse.Namespace, work: Path) -> tuple[float, float]:
    """The task's MRR@10, and the median milliseconds of a query."""
    source, target = task.name.split("-")[-2:]
    command = [args.program, "--from", source, "--to", target, "--model", args.model]
    command += ["--keep", work / f"{task.name}-{args.model}.tb"]
    for flag in STAGES[stage]:
        if flag != "--background":
            command.append(flag)
        elif target in DEBIAN_DICTIONARIES:
            command += [flag, args.share / DEBIAN_DICTIONARIES[target]]
    environment = dict(os.environ)
    if args.left_out:
        environment["TERMBRIDGE_SEARCH_WEIGHTS"] = str(args.left_out / f"without-{task.name}.json")
    command += [task / "docs.jsonl", task / "queries.txt"]
    done = subprocess.run(command, check=True, capture_output=True, text=True, env=environment)
    found = grouped(done.stdout.splitlines())
    gold = grouped((task / "search-gold.tsv").read_text(encoding="utf-8").splitlines())
    number, unit = re.findall(r"query: ([\d.]+)(\S+)", done.stderr)[0]
    score = statistics.mean(reciprocal_rank(found[query], gold[query]) for query in gold)
    return score, float(number) * MILLISECONDS[unit]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path, nargs="+", help="folders named like shop-en-de")
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=list(STAGES))
    parser.add_argument("--model", default="labse")
    parser.add_argument("--left-out", type=Path, help="termbridge-fit's folder of work")
    parser.add_argument("--share", type=Path, default=Path("/usr/share"), help="of dictionaries")
    parser.add_argument("--keep", type=Path, help="a folder to keep the indexes in")
    parser.add_argument("--program", default="target/release/examples/cross_search")
    args = parser.parse_args()
    print("stage", *(task.name for task in args.tasks), "mean", sep="\t")
    with tempfile.TemporaryDirectory() as folder:
        for stage in args.stages:
            results = [run(task, stage, args, args.keep or Path(folder)) for task in args.tasks]
            cells = [f"{score:.3f} ({time:.0f} ms)" for score, time in results]
            mean = statistics.mean(score for score, _ in results)
            print(stage, *cells, f"{mean:.3f}", sep="\t", flush=True)


if __name__ == "__main__":
    main()
