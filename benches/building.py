"""Times builds on Linux: beside the peer, at a million terms, and as a stream of additions."""

import argparse
import itertools
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

Word = str | Path
Lists = dict[str, list[str]]

COMMITS = 100


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    heap_megabytes: float

    def __str__(self) -> str:
        return "{:,.1f} s, {:,.0f} s of CPU, {:,.0f} MB of heap".format(*self)


def cpu_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measure(*command: Word) -> Cost:
    """The heap is taken as the peak of anonymous memory, which leaves out mapped files alone."""
    start, used, peak = time.perf_counter(), cpu_seconds(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text(encoding="utf-8")
            peak = max([peak, *map(int, re.findall(r"RssAnon:\s*(\d+)", status))])
            time.sleep(0.02)
    if process.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed")
    return Cost(time.perf_counter() - start, cpu_seconds() - used, peak * 1024 / 1e6)


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def written(path: Path, terms: list[str]) -> Path:
    path.write_text("\n".join(terms) + "\n", encoding="utf-8")
    return path


def lengthened(phrases: list[str], size: int) -> list[str]:
    """Where the real phrases run out, it joins two of them that are single words."""
    rng, terms = random.Random(1), dict.fromkeys(phrases[:size])
    words = [phrase for phrase in phrases if " " not in phrase]
    while len(terms) < size:
        terms[" ".join(rng.sample(words, 2))] = None
    return list(terms)


class Bench:
    def __init__(self, args: argparse.Namespace, folder: Path) -> None:
        self.args, self.folder = args, folder

    def terms(self, lists: Lists) -> list[str]:
        files = {lang: written(self.folder / f"{lang}.txt", own) for lang, own in lists.items()}
        return [f"--terms={lang}={file}" for lang, file in files.items()]

    def build(self, name: str, lists: Lists, fast: bool) -> Cost:
        index, flags = self.folder / f"{name}.tb", ["--fast"] * fast
        command = [self.args.termbridge, "build", index, f"--model={self.args.model}", *flags]
        cost = measure(*command, *self.terms(lists))
        size = sum(file.stat().st_size for file in index.iterdir()) / 1e6
        print(f"{name}: {cost}; an index of {size:,.0f} MB", flush=True)
        return cost

    def beside_the_peer(self, lists: Lists) -> None:
        for name, terms in zip(("source", "target"), lists.values(), strict=True):
            written(self.folder / f"{name}.txt", terms)
        peer = measure(sys.executable, self.args.peer, "build", self.folder, self.args.model)
        print(f"the peer: {peer}", flush=True)
        for name in ("default", "fast"):
            own = self.build(name, lists, name == "fast")
            print(f"{peer.seconds / own.seconds:.2f} times as fast as the peer")

    def growth(self, lists: Lists) -> None:
        tenth = {lang: terms[::10] for lang, terms in lists.items()}
        small = self.build("tenth", tenth, self.args.fast)
        large = self.build("whole", lists, self.args.fast)
        print(f"{large.seconds / small.seconds:.2f} times as long as a tenth")

    def stream(self, lists: Lists) -> None:
        whole = self.build("whole", lists, self.args.fast)
        half = self.args.size // 2
        self.build("stream", {lang: terms[:half] for lang, terms in lists.items()}, self.args.fast)
        ends = (half + (self.args.size - half) * n // COMMITS for n in range(COMMITS + 1))
        seconds = []
        for start, end in itertools.pairwise(ends):
            added = self.terms({lang: terms[start:end] for lang, terms in lists.items()})
            add = measure(self.args.termbridge, "add", self.folder / "stream.tb", *added)
            seconds.append(add.seconds)
        print("commits, s:", *(f"{one:.1f}" for one in seconds))
        print(f"{sum(seconds):,.1f} s, or {sum(seconds) / whole.seconds:.2f} times one build")


def main() -> None:
    jobs = {"peer": Bench.beside_the_peer, "growth": Bench.growth, "stream": Bench.stream}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("lists", type=Path, nargs=2, help="distinct terms, named as in en.txt")
    parser.add_argument("--size", type=int, required=True, help="terms a language")
    parser.add_argument("--model", default="minilm")
    parser.add_argument("--fast", action="store_true", help="for growth and stream")
    parser.add_argument("--peer", type=Path, help="the sentence-transformers and FAISS script")
    parser.add_argument("--termbridge", default="termbridge", help="a release build")
    parser.add_argument("--keep", type=Path, help="a new folder to leave the indexes in")
    args = parser.parse_args()
    if args.job == "peer" and not args.peer:
        parser.error("name the --peer")
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch, "work")
        folder.mkdir(parents=True)
        lists = {file.stem: lengthened(lines(file), args.size) for file in args.lists}
        jobs[args.job](Bench(args, folder), lists)


if __name__ == "__main__":
    main()
