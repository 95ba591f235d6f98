"""Times lookups from Python and Rust in turn: as a batch, and singly on one and two threads."""

import argparse
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import termbridge

JOBS = ["batch", "1", "2"]
ROUNDS = 7


def seconds(pair: termbridge.Pair, queries: list[str], job: str) -> float:
    def look_up(own: list[str]) -> None:
        for query in own:
            pair.lookup(query)

    start = time.perf_counter()
    if job == "batch":
        pair.lookup_many(queries)
    else:
        threads = int(job)
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(look_up, [queries[at::threads] for at in range(threads)]))
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ["index", "source", "target", "queries"]:
        parser.add_argument(name, type=Path if name in ("index", "queries") else str)
    parser.add_argument("--rust", help="rust_rates, if it is built already")
    given = parser.parse_args()
    pair = termbridge.Index(given.index).pair(given.source, given.target)
    queries = given.queries.read_text(encoding="utf-8").splitlines()
    manifest = Path(__file__).resolve().parents[1] / "Cargo.toml"
    cargo = ["cargo", "bench", "--quiet", f"--manifest-path={manifest}", "--bench=rust_rates", "--"]
    command = [given.rust] if given.rust else cargo
    command += [given.index.resolve(), given.source, given.target, given.queries.resolve()]

    times: dict[tuple[str, str], list[float]] = {}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as rust:
        assert rust.stdin and rust.stdout
        for job in JOBS * ROUNDS:
            print(job, file=rust.stdin, flush=True)
            times.setdefault(("Rust", job), []).append(float(rust.stdout.readline()))
            times.setdefault(("Python", job), []).append(seconds(pair, queries, job))
    print("\tbatch\tone thread\ttwo threads\tgain")
    for side in ["Rust", "Python"]:
        batch, one, two = (len(queries) / statistics.median(times[side, job]) for job in JOBS)
        print(f"{side}\t{batch:.0f}\t{one:.0f}\t{two:.0f}\t{two / one:.2f}")


if __name__ == "__main__":
    main()
