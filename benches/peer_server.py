"""The peer of `termbridge serve`: sentence-transformers and a FAISS graph behind FastAPI.

usage: peer_server.py TARGET_TERMS PORT
It needs `pip install faiss-cpu fastapi 'uvicorn[standard]'`.
"""

import sys
from pathlib import Path

import faiss
import uvicorn
from fastapi import FastAPI
from sentence_transformers import SentenceTransformer

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def main() -> None:
    terms = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()
    model = SentenceTransformer(MINILM, device="cpu")
    vectors = model.encode(terms, batch_size=128, normalize_embeddings=True)
    graph = faiss.IndexHNSWFlat(vectors.shape[1], 16, faiss.METRIC_INNER_PRODUCT)
    graph.add(vectors)
    graph.hnsw.efSearch = 64
    app = FastAPI()

    @app.get("/v1/lookup")
    def lookup(q: str) -> dict[str, object]:
        vector = model.encode([q], normalize_embeddings=True, show_progress_bar=False)
        rows = graph.search(vector, 10)[1][0]
        return {"query": q, "hits": [{"term": terms[row]} for row in rows if row >= 0]}

    uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[2]), log_level="warning")


if __name__ == "__main__":
    main()
