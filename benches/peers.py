"""The peers' sides of scale.py. Each job runs in a process of its own, and prints JSON."""

import json
import runpy
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Figures = dict[str, Any]
PASSES = 3
MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# fastembed's default.
STOCK_BATCH = 256


def lines(path: str | Path) -> list[str]:
    return Path(path).read_text(encoding="utf-8").removesuffix("\n").split("\n")


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def lookups(peer: str, index: str, queries: str) -> Figures:
    """What `peer.py query` does for each phrase, once it has loaded."""
    import faiss

    encode, phrases = runpy.run_path(peer)["encode"], lines(queries)
    graph = faiss.read_index(f"{index}/target.faiss")
    graph.hnsw.efSearch = 64

    def answer(batch: list[str]) -> None:
        graph.search(encode(batch, "minilm"), 10)

    vectors = encode(phrases, "minilm")
    return {
        "latencies": [seconds(answer, [phrase]) for phrase in phrases],
        "batch": seconds(answer, phrases),
        "hits": graph.search(vectors, 10)[1].tolist(),
        "exact": faiss.downcast_index(graph.storage).search(vectors, 10)[1].tolist(),
    }


def graphs(folder: str) -> Figures:
    """Times usearch on termbridge's own int8 vectors, and scores both against a scan."""
    from usearch.index import Index

    own = json.loads(Path(folder, "graph.json").read_text(encoding="utf-8"))
    targets, queries = (
        np.fromfile(Path(folder, f"{name}.i8"), np.int8).reshape(-1, own["width"])
        for name in ("targets", "queries")
    )
    unit = targets.astype(np.float32)
    unit /= np.linalg.norm(unit, axis=1, keepdims=True)
    tenth = [
        np.partition(part.astype(np.float32) @ unit.T, -10)[:, -10].copy()
        for part in np.array_split(queries, 20)
    ]

    def point(rows: Any, taken: float) -> Figures:
        # By score and not by row, since equal vectors tie.
        scores = np.einsum("qkd,qd->qk", unit[np.asarray(rows)], queries.astype(np.float32))
        recall = (scores >= np.concatenate(tenth)[:, None] - 1e-3).mean()
        return {"recall": float(recall), "rate": len(queries) / taken}

    index = Index(ndim=own["width"], metric="cos", dtype="i8")
    build, sweep = seconds(index.add, np.arange(len(targets)), targets), []
    for step in own["sweep"]:
        index.expansion_search = step["ef"]
        taken = min(seconds(index.search, queries, 10, threads=1) for _ in range(PASSES))
        sweep.append(point(index.search(queries, 10).keys, taken))
    own["sweep"] = [point(step["rows"], step["seconds"]) for step in own["sweep"]]
    return {"termbridge": own, "usearch": {"build": build, "sweep": sweep}}


def encoding(terms: str, folder: str) -> Figures:
    """Stock ONNX Runtime on PyTorch's own export, in padded batches, sorted to pad little."""
    import onnxruntime
    from sentence_transformers import SentenceTransformer
    from termbridge_onnx.export import trace

    model, phrases = SentenceTransformer(MODEL, device="cpu"), sorted(lines(terms), key=len)
    trace(model, Path(folder, "stock.onnx"))
    session = onnxruntime.InferenceSession(Path(folder, "stock.onnx"))

    def run() -> None:
        for start in range(0, len(phrases), STOCK_BATCH):
            batch = phrases[start : start + STOCK_BATCH]
            tokens = model.tokenizer(batch, padding=True, return_tensors="np")
            session.run(None, {wanted.name: tokens[wanted.name] for wanted in session.get_inputs()})

    return {"rate": len(phrases) / seconds(run)}


JOBS: dict[str, Callable[..., Figures]] = {job.__name__: job for job in (lookups, graphs, encoding)}

if __name__ == "__main__":
    print(json.dumps(JOBS[sys.argv[1]](*sys.argv[2:])))
