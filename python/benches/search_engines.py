"""Scores search through each engine, beside `termbridge search`.

It needs the Python package, and what the tests of the engines need. With `OPENSEARCH_URL` set, it
tries that server too. docs/benchmarks.md has the results.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import termbridge

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
import engines

LANGUAGES = {"de": "german", "fr": "french", "ru": "russian", "es": "spanish", "nl": "dutch"}


def grouped(lines: list[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for line in lines:
        query, document = line.split("\t")[:2]
        groups[query].append(document)
    return groups


def mrr(found: dict[str, list[str]], gold: dict[str, list[str]]) -> float:
    def reciprocal(query: str) -> float:
        ranked = enumerate(found[query][:10], 1)
        return next((1 / rank for rank, one in ranked if one in gold[query]), 0.0)

    return statistics.mean(map(reciprocal, gold))


def score(task: Path, index: Path, args: argparse.Namespace) -> None:
    source, target = task.name.split("-")[-2:]
    gold = grouped((task / "search-gold.tsv").read_text(encoding="utf-8").splitlines())
    with (task / "docs.jsonl").open(encoding="utf-8") as lines:
        documents = [json.loads(line) for line in lines]
    texts = [f"{one['title']}\n{one['body']}".strip() for one in documents]
    host = [index, task / "docs.jsonl", "--field", "title^2", "--field", "body", "--id", "id"]
    subprocess.run([args.termbridge, "harvest", *host, "--lang", target], check=True)
    search = [args.termbridge, "search", *host, "--from", source, "--to", target, "--no-passages"]
    search += ["--input", task / "queries.txt", "--format", "tsv"]
    own = subprocess.check_output(search, text=True).splitlines()
    print(task.name, "termbridge search", "", f"{mrr(grouped(own), gold):.3f}", sep="\t")

    pair = termbridge.Index(index).pair(source, target)
    expansions = {query: pair.expand(query) for query in gold}
    kinds = [engines.Sqlite, engines.Postgres, engines.TantivyPy]
    if "OPENSEARCH_URL" in os.environ:
        kinds += [engines.QueryString, engines.OpenSearch]
    for kind in kinds:
        fetched, ordered = {}, {}
        with closing(kind(texts, LANGUAGES.get(target, "simple"))) as engine:
            for query, expansion in expansions.items():
                found = engine.fetch(expansion, args.fetch)
                fetched[query] = [documents[at]["id"] for at in found]
                best = expansion.rerank([texts[at] for at in found], 10)
                ordered[query] = [fetched[query][one.index] for one in best]
        figures = [f"{mrr(found, gold):.3f}" for found in [fetched, ordered]]
        print(task.name, kind.__name__, *figures, sep="\t", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path, nargs="+", help="folders named like shop-en-de")
    parser.add_argument("--fetch", type=int, default=200, help="the candidates for each query")
    parser.add_argument("--keep", type=Path, help="a folder to keep the indexes in")
    parser.add_argument("--termbridge", default="target/release/termbridge")
    args = parser.parse_args()
    print("task", "engine", "its own order", "termbridge's order", sep="\t")
    with tempfile.TemporaryDirectory() as folder, engines.postgres_server():
        for task in args.tasks:
            score(task, (args.keep or Path(folder)) / f"{task.name}.tb", args)


if __name__ == "__main__":
    main()
