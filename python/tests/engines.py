"""Real search engines behind one interface, for the tests and for benches/search_engines.py.

Each takes texts, and fetches the positions of an expansion's best matches.
"""

import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
import urllib.error
import urllib.request
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg
import tantivy

# A server that is on this machine is asked directly, whatever proxy the environment names.
HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Sqlite:
    """FTS5 has no stemmer but an English one, so the language is not used."""

    def __init__(self, texts, language):
        self.database = sqlite3.connect(":memory:")
        self.database.execute("CREATE VIRTUAL TABLE texts USING fts5(body)")
        self.database.executemany("INSERT INTO texts (rowid, body) VALUES (?, ?)", enumerate(texts))

    def fetch(self, expansion, limit):
        select = "SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY rank LIMIT ?"
        return [at for (at,) in self.database.execute(select, [expansion.to_fts5(), limit])]

    def close(self):
        self.database.close()


class Postgres:
    """Connects as the environment says, as inside `postgres_server`."""

    def __init__(self, texts, language):
        self.database, self.language = psycopg.connect(autocommit=True), language
        self.database.execute("CREATE TEMPORARY TABLE texts (at int, words tsvector)")
        insert = "INSERT INTO texts VALUES (%s, to_tsvector(%s::regconfig, %s))"
        rows = [(at, language, text) for at, text in enumerate(texts)]
        self.database.cursor().executemany(insert, rows)
        self.database.execute("CREATE INDEX ON texts USING gin (words)")

    def fetch(self, expansion, limit):
        select = """SELECT at FROM texts, to_tsquery(%s::regconfig, %s) query
            WHERE words @@ query ORDER BY ts_rank(words, query, 1) DESC, at LIMIT %s"""
        rows = self.database.execute(select, [self.language, expansion.to_tsquery(), limit])
        return [at for (at,) in rows]

    def close(self):
        self.database.close()


class TantivyPy:
    def __init__(self, texts, language):
        schema = tantivy.SchemaBuilder()
        schema.add_integer_field("at", stored=True)
        schema.add_text_field("body", tokenizer_name="own")
        self.index = tantivy.Index(schema.build())
        words = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
        words = words.filter(tantivy.Filter.lowercase())
        if language != "simple":
            words = words.filter(tantivy.Filter.stopword(language))
            words = words.filter(tantivy.Filter.stemmer(language))
        self.index.register_tokenizer("own", words.build())
        writer = self.index.writer(15_000_000, 1)
        for at, text in enumerate(texts):
            writer.add_document(tantivy.Document(at=at, body=text))
        writer.commit()
        self.index.reload()

    def fetch(self, expansion, limit):
        searcher, query = (
            self.index.searcher(),
            self.index.parse_query(expansion.to_lucene(), ["body"]),
        )
        return [searcher.doc(hit)["at"][0] for _, hit in searcher.search(query, limit).hits]

    def close(self):
        pass


class OpenSearchIndex:
    """A new index on the server that `OPENSEARCH_URL` names. Documents' positions are their ids."""

    def __init__(self, documents, **definition):
        self.url = f"{os.environ['OPENSEARCH_URL']}/termbridge-{uuid.uuid4()}"
        self.send("PUT", "", json.dumps(definition))
        rows = [({"index": {"_id": str(at)}}, document) for at, document in enumerate(documents)]
        lines = "".join(f"{json.dumps(line)}\n" for row in rows for line in row)
        assert not lines or not self.send("POST", "/_bulk?refresh=true", lines)["errors"]

    def send(self, method, path, body=""):
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(self.url + path, body.encode(), headers, method=method)
        try:
            with HTTP.open(request) as response:
                return json.load(response)
        except urllib.error.HTTPError as refusal:
            raise RuntimeError(refusal.read().decode()) from None

    def search(self, body, limit=100):
        answer = self.send(
            "POST", "/_search", json.dumps({**body, "size": limit, "_source": False})
        )
        return [int(hit["_id"]) for hit in answer["hits"]["hits"]]

    def close(self):
        self.send("DELETE", "")


class OpenSearch(OpenSearchIndex):
    """Is sent the body of a request."""

    def __init__(self, texts, language):
        body = {"type": "text", "analyzer": language}
        super().__init__(
            [{"body": text} for text in texts], mappings={"properties": {"body": body}}
        )

    def fetch(self, expansion, limit):
        return self.search(expansion.to_opensearch(["body"]), limit)


class QueryString(OpenSearch):
    """Lucene's own parser, with the default operator that is the harder to suit."""

    def fetch(self, expansion, limit):
        query = {"query": expansion.to_lucene(), "fields": ["body"], "default_operator": "and"}
        return self.search({"query": {"query_string": query}}, limit)


@contextmanager
def postgres_server():
    """Runs PostgreSQL on a socket in a temporary folder, and points the environment at it."""
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
    program = shutil.which("pg_ctl") or (debians and debians[-1])
    assert program, "PostgreSQL is not installed; .ci/install gets it from Debian"
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def control(*arguments):
            command = [program, "--silent", "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder)

        control("init", "-o", "--no-sync -A trust -U test -E UTF8 --locale C.UTF-8")
        control("start", "-l", f"{folder}/log", "-o", f"-F -h '' -k {folder}")
        os.environ.update(PGHOST=folder, PGUSER="test", PGDATABASE="postgres")
        try:
            yield
        finally:
            control("stop", "-m", "immediate")
