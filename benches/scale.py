"""Measures termbridge beside its peers with minilm, and prints a table for each size.

Needs Linux, GNU time, and `pip install ./onnx faiss-cpu usearch onnxruntime`.
"""

import argparse
import itertools
import json
import math
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

Figures = dict[str, Any]
Word = str | Path
# A measure, termbridge's figure, and the peer's if there is one.
Row = tuple[str, float, float | None]

BENCHES = Path(__file__).resolve().parent
QUERIES = 1000
ENCODED = 3000
STARTS = 3
LEAST_RECALL = 0.95
MEGABYTE = 1e6


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str

    def figures(self) -> Any:
        return json.loads(self.output.splitlines()[-1])


def run(*command: Word) -> Run:
    """Times a whole process. GNU time gives its peak memory, since `wait4` would add this one's."""
    start = time.perf_counter()
    done = subprocess.run(["time", "--format=%M", *command], capture_output=True, encoding="utf-8")
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return Run(seconds, int(done.stderr.split()[-1]) * 1024 / MEGABYTE, done.stdout)


def typical(*command: Word) -> Run:
    return sorted(run(*command) for _ in range(STARTS))[STARTS // 2]


def peers(*arguments: Word) -> Any:
    return run(sys.executable, BENCHES / "peers.py", *arguments).figures()


def compile_programs() -> dict[str, Path]:
    manifest = ["--manifest-path", BENCHES.parent / "Cargo.toml", "--features", "bench"]
    targets = ["--bin", "termbridge", "--bench", "probe", "--bench", "encode"]
    built = run("cargo", "build", "--release", "--message-format", "json", *manifest, *targets)
    messages = map(json.loads, built.output.splitlines())
    return {m["target"]["name"]: Path(m["executable"]) for m in messages if m.get("executable")}


def excerpt(source: Path, target: Path, start: int, count: int, step: int = 1) -> Path:
    with source.open("rb") as lines, target.open("wb") as out:
        out.writelines(itertools.islice(lines, start, start + count * step, step))
    return target


def size_of(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.iterdir()) / MEGABYTE


def serving(figures: Figures) -> dict[str, float]:
    times, answers = figures["latencies"], list(zip(figures["hits"], figures["exact"], strict=True))
    return {
        "median latency, ms": 1e3 * statistics.median(times),
        "99th percentile, ms": 1e3 * statistics.quantiles(times, n=100)[-1],
        "queries a second, one at a time": len(times) / sum(times),
        "queries a second, on all threads": len(times) / figures["batch"],
        "first hits as a scan's, %": 100 * statistics.mean(a[:1] == b[:1] for a, b in answers),
        "recall@10 of a scan's, %": 100
        * statistics.mean(len(set(a) & set(b)) / len(b) for a, b in answers),
    }


def rate_at(recall: float, sweep: list[Figures]) -> float:
    """Between the two efs that it falls between. Zero if no ef reaches it."""
    for low, high in itertools.pairwise(sweep):
        if low["recall"] <= recall <= high["recall"]:
            share = (recall - low["recall"]) / max(high["recall"] - low["recall"], 1e-9)
            return math.pow(low["rate"], 1 - share) * math.pow(high["rate"], share)
    return 0


class Size:
    """The measurements at one number of terms."""

    def __init__(self, args: argparse.Namespace, size: int, folder: Path) -> None:
        self.folder, self.index, self.their_index = folder, folder / "index", folder / "faiss"
        self.programs, self.languages = args.programs, [args.source.stem, args.target.stem]
        self.peer: Path | None = args.peer if size <= args.peer_up_to else None
        self.lists = [
            excerpt(args.source, folder / "source.txt", 0, size),
            excerpt(args.target, folder / "target.txt", 0, size),
        ]
        self.queries = {
            "stored": excerpt(
                args.source, folder / "stored.txt", 0, QUERIES, max(size // QUERIES, 1)
            ),
            "unseen": excerpt(args.source, folder / "unseen.txt", max(args.sizes), QUERIES),
        }

    def building(self) -> Iterator[Row]:
        terms = [
            f"--terms={lang}={file}" for lang, file in zip(self.languages, self.lists, strict=True)
        ]
        build = [
            self.programs["termbridge"],
            "build",
            self.index,
            *terms,
            "--model=minilm",
            "--force",
        ]
        theirs = self.peer and run(
            sys.executable, self.peer, "build", self.folder, "minilm", self.their_index
        )
        for name, flags in [("build --no-adapt", ["--no-adapt"]), ("build", [])]:
            own = run(*build, *flags)
            yield f"{name}, s", own.seconds, theirs and theirs.seconds
            yield f"{name}, peak MB", own.megabytes, theirs and theirs.megabytes
            yield f"{name}, index MB", size_of(self.index), theirs and size_of(self.their_index)

    def starting(self) -> Iterator[Row]:
        lookup = [self.programs["termbridge"], "lookup", self.index]
        lookup += ["--from", self.languages[0], "--to", self.languages[1]]
        theirs = None
        for kind, file in self.queries.items():
            one = excerpt(file, self.folder / "one.txt", 0, 1)
            own = typical(*lookup, "--input", one)
            if self.peer and not theirs:
                theirs = typical(
                    sys.executable, self.peer, "query", self.their_index, "minilm", one
                )
            yield f"{kind}: first answer, ms", 1e3 * own.seconds, theirs and 1e3 * theirs.seconds
            yield f"{kind}: its peak MB", own.megabytes, theirs and theirs.megabytes

    def querying(self) -> Iterator[Row]:
        probe = [self.programs["probe"], self.index, *self.languages, *self.queries.values()]
        own = run(*probe, self.folder).figures()
        yield "opening, ms", 1e3 * statistics.median(own["open"]["seconds"]), None
        yield "opening, heap kB", own["open"]["heap"] / 1e3, None
        # The peer encodes a stored term as it does any other.
        theirs = self.peer and serving(
            peers("lookups", self.peer, self.their_index, self.queries["unseen"])
        )
        for kind in self.queries:
            for name, figure in serving(own[kind]).items():
                yield f"{kind}: {name}", figure, theirs and theirs[name]

        (self.folder / "graph.json").write_text(json.dumps(own["graph"]), encoding="utf-8")
        graphs = peers("graphs", self.folder).values()
        yield "graph beside usearch: build, s", *(graph["build"] for graph in graphs)
        least = max(LEAST_RECALL, *(graph["sweep"][0]["recall"] for graph in graphs))
        for recall in sorted({least, max(least, 0.98)}):
            rates = (rate_at(recall, graph["sweep"]) for graph in graphs)
            yield f"graph beside usearch: queries a second at recall@10 {recall:.3f}", *rates


def print_table(title: str, rows: Iterator[Row]) -> None:
    def shown(figure: float) -> str:
        return f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}"

    print(f"\n| {title} | termbridge | Peer | Times as good |\n|---|---|---|---|")
    for name, own, theirs in rows:
        beside = "|"
        if own and theirs:
            more_is_better = "a second" in name or "%" in name
            beside = f"{shown(theirs)} | {shown(own / theirs if more_is_better else theirs / own)}"
        print(f"| {name} | {shown(own)} | {beside} |", flush=True)


def measure(args: argparse.Namespace, size: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(args.keep or scratch, str(size))
        # A new one, since a build would reuse the vectors that an interrupted run left.
        folder.mkdir(parents=True)
        at = Size(args, size, folder)
        rows = itertools.chain(at.building(), at.starting(), at.querying())
        print_table(f"{size:,} terms a language", rows)


def encoding(args: argparse.Namespace) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        terms = excerpt(args.target, Path(folder, "terms.txt"), 0, ENCODED)
        own = run(args.programs["encode"], terms, "minilm").figures()
        yield "terms a second", own, peers("encoding", terms, folder)["rate"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("source", "target"):
        parser.add_argument(name, type=Path, help="distinct terms, in a file named as in en.txt")
    parser.add_argument("--sizes", type=int, nargs="+", default=[3_000, 30_000, 300_000])
    parser.add_argument("--peer", type=Path, help="the sentence-transformers and FAISS script")
    parser.add_argument("--peer-up-to", type=int, default=math.inf, help="spare it larger sizes")
    parser.add_argument("--keep", type=Path, help="a new folder to leave the indexes in")
    args = parser.parse_args()
    for file, needed in [(args.source, max(args.sizes) + QUERIES), (args.target, max(args.sizes))]:
        with file.open("rb") as lines:
            if sum(1 for _ in lines) < needed:
                parser.error(f"{file} needs {needed} lines; give smaller --sizes")
    args.programs = compile_programs()
    run(args.programs["termbridge"], "model", "fetch", "minilm")
    print_table("Encoding, beside stock ONNX Runtime", encoding(args))
    for size in args.sizes:
        measure(args, size)


if __name__ == "__main__":
    main()
