"""Times cross-language queries, one at a time, beside dense search and untranslated BM25.

Needs `pip install sentence-transformers` and `cargo build --release --bins --examples`.
"""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from sentence_transformers import SentenceTransformer

BUILT = Path("target/release")
MILLISECONDS = {"µs": 1e-3, "ms": 1.0, "s": 1e3}


def dense(documents: Path, queries: list[str]) -> float:
    model = SentenceTransformer("sentence-transformers/LaBSE", device="cpu")
    with documents.open(encoding="utf-8") as lines:
        titles = model.encode([json.loads(line)["title"] for line in lines])
    times = []
    for query in queries:
        start = time.perf_counter()
        (titles @ model.encode(query)).argpartition(-10)
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("source", "target"):
        parser.add_argument(name, help="a language")
    for name in ("documents", "queries"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    text = args.queries.read_text(encoding="utf-8")

    with tempfile.TemporaryDirectory() as folder:
        index, words = Path(folder, "words.tb"), Path(folder, "words.txt")

        def median(*flags: str) -> float:
            command = [
                BUILT / "examples/cross_search",
                "--from",
                args.source,
                "--to",
                args.target,
            ]
            command += ["--keep", index, *flags, args.documents, args.queries]
            said = subprocess.run(command, check=True, capture_output=True, text=True).stderr
            number, unit = re.findall(r"query: ([\d.]+)(\S+)", said)[0]
            return float(number) * MILLISECONDS[unit]

        times = {"termbridge, running the model": median(), "BM25": median("--plain")}
        words.write_text("\n".join(set(re.findall(r"\w+", text.lower()))), encoding="utf-8")
        add = ["add", str(index), "--terms", f"{args.source}={words}"]
        subprocess.run([BUILT / "termbridge", *add], check=True)
        times["termbridge, with the words stored"] = median("--no-context")
    peer = times["dense search"] = dense(args.documents, text.splitlines())
    print("search\tmedian ms\ttimes as fast as dense search")
    for name, own in times.items():
        print(f"{name}\t{own:.2f}\t{peer / own:.1f}")


if __name__ == "__main__":
    main()
