"""Measures `termbridge serve` with wrk on loopback. Needs Linux and wrk.

`rate` gives stored lookups a second, beside the rate of its own `/health` and of peer_server.py.
`soak` watches the server's memory through lookups, decisions and commits, on a copy of the index.
"""

import argparse
import json
import random
import re
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

SCRIPT = """
local paths, at = {{}}, 0
for line in io.lines("{paths}") do paths[#paths + 1] = line end
function request() at = at % #paths + 1; return wrk.format("GET", paths[at]) end
"""
ROUNDS, SECONDS = 3, 5
DECISIONS_A_SECOND = 10
SAMPLE_SECONDS = 30


class Bench:
    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self.command, self.folder = arguments.termbridge, folder
        self.index, self.source, self.target = arguments.index, arguments.source, arguments.target
        self.pair = {"from": arguments.source.stem, "to": arguments.target.stem}
        self.terms = arguments.source.read_text(encoding="utf-8").splitlines()

    def path(self, term: str) -> str:
        return f"/v1/lookup?{urllib.parse.urlencode({**self.pair, 'q': term})}"

    def wrk(
        self, url: str, asked: list[str], connections: int, seconds: int, pause: int = 0
    ) -> Any:
        paths, script = self.folder / "paths.txt", self.folder / "lookups.lua"
        paths.write_text("".join(f"{path}\n" for path in asked))
        delay = f"function delay() return {pause} end" if pause else ""
        script.write_text(SCRIPT.format(paths=paths) + delay)
        flags = ["-t1", f"-c{connections}", f"-d{seconds}s", "--latency", "--timeout=20s"]
        return subprocess.Popen(
            ["wrk", *flags, "-s", script, url], stdout=subprocess.PIPE, text=True
        )

    def served_rate(self, url: str, connections: int) -> float:
        return rate_of(self.wrk(url, list(map(self.path, self.terms)), connections, SECONDS))

    def health_rate(self, url: str) -> float:
        return rate_of(self.wrk(url, ["/health"], 32, SECONDS))

    @contextmanager
    def server(self, index: Path, *flags: str) -> Iterator[tuple[str, int]]:
        serve = [self.command, "serve", index, "--listen", "127.0.0.1:0", *flags]
        with (
            (self.folder / "requests.log").open("w") as log,
            subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=log, text=True) as server,
        ):
            try:
                assert server.stdout
                yield server.stdout.readline().split()[-1], server.pid
            finally:
                server.terminate()

    @contextmanager
    def peer(self) -> Iterator[str]:
        with socket.create_server(("127.0.0.1", 0)) as spare:
            address = spare.getsockname()
        script = Path(__file__).with_name("peer_server.py")
        with subprocess.Popen([sys.executable, script, self.target, str(address[1])]) as peer:
            try:
                while peer.poll() is None and not is_listening(address):
                    time.sleep(1)
                yield f"http://127.0.0.1:{address[1]}"
            finally:
                peer.terminate()

    def rate(self) -> None:
        with self.peer() as peer, self.server(self.index) as (url, _):
            rounds = [(self.health_rate(url), self.served_rate(url, 32)) for _ in range(ROUNDS)]
            best_peer = max(self.served_rate(peer, connections) for connections in (1, 2, 8))
        health, served = map(statistics.median, zip(*rounds, strict=True))
        print(f"server\t{served:.0f}")
        print(f"/health\t{health:.0f}\t{served / health:.2f}")
        print(f"peer\t{best_peer:.0f}\t{served / best_peer:.1f}")

    def soak(self, minutes: int) -> None:
        index = Path(shutil.copytree(self.index, self.folder / "copy.tb"))
        unseen = [f"{term} {number}" for number, term in enumerate(self.terms[::20])]
        queries, rng = self.terms + unseen, random.Random(1)
        rng.shuffle(queries)
        undecided = iter(rng.sample(self.terms, len(self.terms)))
        print("seconds\tdecisions\tmedian ms\tworst ms\trelearned\theap MB\tmaps\topen files")
        with self.server(index, "--writable") as (url, pid):
            load, start, count = (
                self.wrk(url, list(map(self.path, queries)), 4, minutes * 60, pause=20),
                time.monotonic(),
                0,
            )
            for end in range(SAMPLE_SECONDS, minutes * 60 + 1, SAMPLE_SECONDS):
                waits = []
                while time.monotonic() - start < end:
                    waits.append(self.decide(url, next(undecided)))
                    time.sleep(max(0, 1 / DECISIONS_A_SECOND - waits[-1]))
                count += len(waits)
                with urllib.request.urlopen(f"{url}/metrics") as response:
                    relearned = number_after("relearnings_total", response.read().decode())
                heap = number_after("RssAnon:", Path(f"/proc/{pid}/status").read_text()) / 1000
                maps = len(Path(f"/proc/{pid}/maps").read_text().splitlines())
                files = len(list(Path(f"/proc/{pid}/fd").iterdir()))
                figures = [
                    statistics.median(waits) * 1e3,
                    max(waits) * 1e3,
                    relearned,
                    heap,
                    maps,
                    files,
                ]
                print(end, count, *(f"{figure:.0f}" for figure in figures), sep="\t", flush=True)
            print(f"beside {rate_of(load):.0f} lookups a second")

    def decide(self, url: str, term: str) -> float:
        """Rules on a term's first hit, and returns how long the server took over that."""
        with urllib.request.urlopen(url + self.path(term)) as response:
            hit = json.load(response)["hits"][0]
        verb = "accept" if hit["confidence"] >= 0.5 else "reject"
        body = json.dumps({**self.pair, "source": term, "target": hit["term"], "decision": verb})
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(f"{url}/v1/decisions", body.encode(), headers)
        start = time.perf_counter()
        while True:
            try:
                urllib.request.urlopen(request).close()
            except urllib.error.HTTPError as refusal:
                if refusal.code != 503:
                    raise
                print("a decision got a 503, and is sent again", flush=True)
            else:
                return time.perf_counter() - start


def is_listening(address: tuple[str, int]) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(address) == 0


def number_after(label: str, text: str) -> float:
    return float(re.findall(rf"{label}\s+([\d.]+)", text)[0])


def rate_of(wrk: Any) -> float:
    report = wrk.communicate()[0]
    if "Non-2xx" in report or "Socket errors" in report:
        sys.exit(f"requests failed:\n{report}")
    return number_after("Requests/sec:", report)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["rate", "soak"])
    parser.add_argument("index", type=Path, help="built with minilm from the two lists")
    parser.add_argument(
        "source", type=Path, help="a list that is named for its language, as en.txt"
    )
    parser.add_argument("target", type=Path)
    parser.add_argument("--termbridge", default="target/release/termbridge")
    parser.add_argument("--minutes", type=int, default=10)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments, Path(folder))
        if arguments.job == "rate":
            bench.rate()
        else:
            bench.soak(arguments.minutes)


if __name__ == "__main__":
    main()
