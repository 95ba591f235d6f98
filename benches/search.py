"""Times whole queries and the cross-encoder, one query at a time, beside sentence-transformers.

Needs the release wheel of termbridge, and `pip install sentence-transformers`.
"""

import argparse
import json
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import sentence_transformers
import termbridge
from search_stages import grouped, reciprocal_rank

DEPTH = 20


def timed(work: Callable[[str], Any], queries: list[str]) -> tuple[float, list[Any]]:
    """The median milliseconds of a query, and each one's result."""
    times, results = [], []
    for query in queries:
        start = time.perf_counter()
        results.append(work(query))
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times), results


def compare(job: str, own: float, peer: float) -> None:
    print(f"{job}: {own:.1f} ms against {peer:.1f} ms, or {peer / own:.1f} times as fast")


def run(task: Path, count: int, index: Path) -> None:
    source, target = task.name.split("-")[-2:]
    gold = grouped((task / "search-gold.tsv").read_text(encoding="utf-8").splitlines())
    queries = list(gold)[:: max(len(gold) // count, 1)][:count]
    documents = map(json.loads, (task / "docs.jsonl").read_text(encoding="utf-8").splitlines())
    texts = {one["id"]: f"{one['title']} {one['body']}".strip() for one in documents}
    host = termbridge.Host(task / "docs.jsonl")
    with termbridge.Writer.create(index) as writer:
        writer.harvest(target, host, fields=["title", "body"])

    def searched(reranker: termbridge.CrossEncoder | None) -> tuple[float, list[Any]]:
        # A new index has no phrase in its cache.
        pair = termbridge.Index(index).pair(source, target)
        searcher = pair.searcher(host, ["title^2", "body"], "id", reranker=reranker)
        return timed(lambda query: searcher.search(query, DEPTH).ids, queries)

    own_reader = termbridge.CrossEncoder()
    (own_search, ids), (own_whole, _) = searched(None), searched(own_reader)
    found = dict(zip(queries, ids, strict=True))

    encoder = sentence_transformers.SentenceTransformer("sentence-transformers/LaBSE", device="cpu")
    reader = sentence_transformers.CrossEncoder(
        "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", device="cpu"
    )
    # The time of a dense search does not depend on what the documents' vectors are.
    vectors = np.random.default_rng(1).random((len(texts), 768), np.float32)
    peer_search, _ = timed(
        lambda query: (vectors @ encoder.encode(query)).argpartition(-DEPTH), queries
    )

    def own_order(query: str) -> list[int]:
        return [one.index for one in own_reader.rerank(query, [texts[id] for id in found[query]])]

    def peer_order(query: str) -> list[int]:
        return [one["corpus_id"] for one in reader.rank(query, [texts[id] for id in found[query]])]

    def mrr(orders: list[list[int]]) -> float:
        ranked = zip(queries, orders, strict=True)
        return statistics.mean(
            reciprocal_rank([found[query][at] for at in order[:10]], gold[query])
            for query, order in ranked
        )

    (own_rerank, own_orders), (peer_rerank, peer_orders) = (
        timed(own_order, queries),
        timed(peer_order, queries),
    )
    compare("a query", own_search, peer_search)
    compare("a query with the cross-encoder", own_whole, peer_search + peer_rerank)
    compare(f"reranking {DEPTH} documents", own_rerank, peer_rerank)
    print(
        f"MRR@10 of the cross-encoder alone: {mrr(own_orders):.4f} against {mrr(peer_orders):.4f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", type=Path, help="a folder named like shop-en-de")
    parser.add_argument("--queries", type=int, default=250)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        run(args.task, args.queries, Path(folder, "words.tb"))


if __name__ == "__main__":
    main()
