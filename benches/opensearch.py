"""Tests expansions and the synonyms file against a real OpenSearch.

It builds its own small termbase and documents. Given a termbridge index, documents and queries,
it also prints ten hits for each query. docs/search.md has the commands.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import urllib.request
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

GLOSSARY = """en,fr
water quality,qualité de l'eau
water,eau
quality,qualité
"a,b => c","#d\\e"
"""
DOCUMENTS = ["eau de qualité", "qualité de l'eau", "qualité de l'air", "d e", "title"]


class Server:
    def __init__(self, url: str) -> None:
        self.url = url

    def send(self, method: str, path: str, body: str = "") -> Any:
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(
            f"{self.url}/{path}", body.encode(), headers, method=method
        )
        with urllib.request.urlopen(request) as response:
            return json.load(response)

    @contextmanager
    def index(
        self, documents: list[Any], language: str, synonyms: list[str], mappings: Any = None
    ) -> Iterator[str]:
        name = f"termbridge-{uuid.uuid4()}"
        filters = {
            "stems": {"type": "snowball", "language": language},
            "terms": {"type": "synonym_graph", "synonyms": synonyms},
        }
        analysers = {
            "default": {"tokenizer": "words", "filter": ["lowercase", "stems"]},
            "bridged": {
                "tokenizer": "words",
                "filter": ["lowercase", "terms", "stems"],
            },
        }
        words = {
            "type": "char_group",
            "tokenize_on_chars": ["whitespace", "punctuation", "symbol"],
        }
        analysis = {
            "filter": filters,
            "analyzer": analysers,
            "tokenizer": {"words": words},
        }
        index = {"settings": {"analysis": analysis}, "mappings": mappings or {}}
        self.send("PUT", name, json.dumps(index))
        try:
            lines = (f'{{"index": {{}}}}\n{json.dumps(document)}\n' for document in documents)
            assert not self.send("POST", f"{name}/_bulk?refresh=true", "".join(lines))["errors"]
            yield name
        finally:
            self.send("DELETE", name)

    def search(self, index: str, body: str) -> list[str]:
        hits = self.send("POST", f"{index}/_search", body)["hits"]["hits"]
        return [hit["_source"]["id"] for hit in hits]


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def check(server: Server, termbridge: str, folder: Path) -> None:
    index, glossary = folder / "terms.tb", folder / "terms.csv"
    glossary.write_text(GLOSSARY, encoding="utf-8")
    run(termbridge, "build", index, glossary, "--model", "none")
    rules = run(termbridge, "export", index, "-", "--format", "synonyms", "--languages", "en,fr")
    documents = [{"id": text, "body": text} for text in DOCUMENTS]
    with server.index(documents, "French", rules.splitlines()) as name:

        def expanded(query: str, *flags: str) -> list[str]:
            pair = ["--from", "en", "--to", "fr", "--format", "opensearch", *flags]
            return server.search(name, run(termbridge, "expand", index, *pair, "--", query))

        def by_synonyms(query: str) -> list[str]:
            match = {"body": {"query": query, "analyzer": "bridged"}}
            return server.search(name, json.dumps({"query": {"match": match}}))

        assert expanded("water quality", "--field", "body") == [DOCUMENTS[n] for n in (1, 0, 2)]
        assert expanded("quality water", "--all-words") == DOCUMENTS[:2]
        assert expanded('"water quality"') == ["qualité de l'eau"]
        assert expanded("quality -water") == ["qualité de l'air"]
        assert expanded('title:"') == ["title"]
        assert expanded("*") == []
        assert expanded("+the air", "--field", "body") == ["qualité de l'air"]
        assert expanded("quality -(air 'water quality')") == ["eau de qualité"]
        assert by_synonyms("water quality") == ["qualité de l'eau"]
        assert by_synonyms("a b c") == ["d e"]
    print("expansions and synonyms work", file=sys.stderr)


def check_wide_index(server: Server, termbridge: str, folder: Path) -> None:
    """32 fields, of which one has no positions, and more documents than a page of a harvest."""
    index, glossary = folder / "wide.tb", folder / "wide.csv"
    rows = "".join(f"C{n},e{n},f{n}x{other}\n" for n in range(30) for other in range(6))
    glossary.write_text(f"id,en,fr\n{rows}C,water quality,qualité de l'eau\n", encoding="utf-8")
    run(termbridge, "build", index, glossary, "--model", "none")
    fields = {f"t{n}": {"type": "text"} for n in range(30)}
    fields |= {"id": {"type": "keyword"}, "bare": {"type": "text", "index_options": "docs"}}
    documents = [{"id": str(n), "t3": "moyeu", "bare": "qualité de l'eau"} for n in range(1200)]
    documents.append({"id": "last", "t7": "nacelle f5x0"})
    with server.index(documents, "French", [], {"properties": fields}) as name:
        url, pair = f"{server.url}/{name}", ["--from", "en", "--to", "fr"]
        query = " ".join(["water quality", *(f"e{n}" for n in range(30))])
        body = json.loads(run(termbridge, "expand", index, *pair, "--format=opensearch", query))
        filters = [{"exists": {"field": "id"}}] + [{"term": {"id": f"x{n}"}} for n in range(40)]
        body["query"]["bool"]["filter"].append({"bool": {"should": filters}})
        assert server.search(name, json.dumps(body)) == ["last"]

        run(termbridge, "harvest", index, url, "--lang", "fr")
        search = ["--field", "t7", "--field", "bare", "--id", "id", "--format", "tsv"]
        found = run(termbridge, "search", index, url, *pair, *search, "nacelles")
        assert found == "nacelles\tlast\n"
    print("a wide index is harvested and searched", file=sys.stderr)


def rank(server: Server, args: argparse.Namespace) -> None:
    index, source, target, stemmer, documents, queries = args.rank
    expand = ["expand", index, "--from", source, "--to", target, "--input", queries]
    expand += ["--format", "opensearch"]
    expand += [] if args.default_fields else ["--field", "title^2", "--field", "body"]
    bodies = run(args.termbridge, *expand).splitlines()
    with Path(documents).open(encoding="utf-8") as lines:
        parsed = [json.loads(line) for line in lines]
    with (
        server.index(parsed, stemmer, []) as name,
        Path(queries).open(encoding="utf-8") as texts,
    ):
        for text, body in zip(texts, bodies, strict=True):
            for found in server.search(name, body):
                print(text.rstrip("\n"), found, sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="of a server to make and delete test indexes on")
    parser.add_argument("--termbridge", default="target/release/termbridge")
    names = ("INDEX", "FROM", "TO", "STEMMER", "DOCUMENTS", "QUERIES")
    parser.add_argument("--rank", nargs=len(names), metavar=names)
    parser.add_argument("--default-fields", action="store_true", help="rank with no field named")
    args = parser.parse_args()
    server = Server(args.url)
    if args.rank:
        rank(server, args)
    else:
        with tempfile.TemporaryDirectory() as folder:
            check(server, args.termbridge, Path(folder))
            check_wide_index(server, args.termbridge, Path(folder))


if __name__ == "__main__":
    main()
