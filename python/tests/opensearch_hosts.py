"""Hosts on a real OpenSearch. `.ci/opensearch` starts one and runs these, and nothing else does."""

import json
import os
import subprocess
from contextlib import ExitStack, closing

import production
import pytest
from engines import OpenSearchIndex

import termbridge

TEXT = {"type": "text"}
GLOSSARY = """en,de
jacket,Jacke
hood,Kapuze
wool,Wolle
"a,b => c","#d\\e"
jacket of wool,Jacke aus Wolle
IT,EDV
"""


class Shop:
    def __init__(self, folder, indexes):
        self.folder, self.indexes = folder, indexes
        (folder / "terms.csv").write_text(GLOSSARY, encoding="utf-8")
        self.run("build", "terms.csv", "--model", "none")

    def attempt(self, command, *arguments):
        line = [production.command(), command, "terms.tb", *arguments]
        environment = {**os.environ, "NO_PROXY": "127.0.0.1,localhost"}
        return subprocess.run(
            line, cwd=self.folder, env=environment, capture_output=True, text=True
        )

    def run(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def refuse(self, *arguments):
        before, done = self.words(), self.attempt(*arguments)
        assert done.returncode == 1 and self.words() == before, done.stderr
        return done.stderr

    def index(self, documents, fields, settings=None, **mappings):
        definition = {"mappings": {"properties": fields, **mappings}, "settings": settings or {}}
        return self.indexes.enter_context(closing(OpenSearchIndex(documents, **definition)))

    def words(self):
        terms = termbridge.Index(self.folder / "terms.tb").complete("de", "", 100)
        return {term.text for term in terms if term.text not in GLOSSARY}

    def search(self, url, query, *fields):
        flags = ["--from=en", "--to=de", "--id=_id", "--format=jsonl", *fields]
        found = json.loads(self.run("search", url, *flags, "--", query))
        return [int(hit["id"]) for hit in found["hits"]]


@pytest.fixture
def shop(tmp_path):
    with ExitStack() as indexes:
        yield Shop(tmp_path, indexes)


def test_a_field_that_has_no_source_gives_its_words_or_an_error(shop):
    fields = {
        "name": {"type": "keyword", "copy_to": "all"},
        "all": TEXT,
        "note": TEXT,
        "remark": {"type": "alias", "path": "note"},
        "secret": TEXT,
    }
    document = {"name": "Mantel", "note": "Schal", "secret": "Hose"}
    index = shop.index([document], fields, _source={"excludes": ["secret"]})
    harvest = ["harvest", index.url, "--lang=de", "--replace"]
    shop.run(*harvest, "--field=all")
    assert shop.words() == {"Mantel"}
    shop.run(*harvest, "--field=remark")
    assert shop.words() == {"Schal"}
    assert "secret" in shop.refuse(*harvest, "--field=note", "--field=secret")
    assert "secret" in shop.refuse(*harvest)
    vectors = shop.index([{"note": "Rock"}], fields, _source={"excludes": ["vec*"]})
    shop.run("harvest", vectors.url, *harvest[2:])
    assert shop.words() == {"Rock"}
    assert "no documents" in shop.refuse("harvest", shop.index([], fields).url, *harvest[2:])


def test_an_unassigned_shard_is_an_error(shop):
    index = shop.index([{"name": f"Mantel{n}"} for n in range(20)], {"name": TEXT})
    settings = {"number_of_shards": 2, "number_of_replicas": 0}
    settings["routing.allocation.total_shards_per_node"] = 1
    half = OpenSearchIndex.__new__(OpenSearchIndex)
    half.url = f"{index.url}-half"
    half.send("PUT", "?wait_for_active_shards=0", json.dumps({"settings": settings}))
    with closing(half):
        assert "shards" in shop.refuse("harvest", f"{index.url}*", "--lang=de", "--replace")


def test_a_nested_field_is_harvested_and_found(shop):
    nested = {"type": "nested", "properties": {"name": TEXT}}
    documents = [
        {"title": "Jacke", "parts": [{"name": "Kapuze"}, {"name": "Gürtel"}]},
        {"title": "Jacke", "parts": [{"name": "Wolle"}]},
        {"title": "Hose"},
    ]
    url = shop.index(documents, {"title": TEXT, "parts": nested}).url
    shop.run("harvest", url, "--lang=de")
    assert shop.words() == {"Gürtel", "Hose"}
    fields = ["--field=title", "--field=parts.name^2"]
    assert shop.search(url, "hood", *fields) == [0]
    assert shop.search(url, "hood", "--field=parts[].name") == [0]
    assert shop.search(url, "jacket -hood", *fields) == shop.search(url, "+wool", *fields) == [1]


def test_signs_hold_on_ngrams_and_a_number_is_no_error(shop):
    grams = {"type": "ngram", "min_gram": 2, "max_gram": 3, "token_chars": ["letter"]}
    analysis = {"tokenizer": {"grams": grams}}
    analysis["analyzer"] = {"grams": {"tokenizer": "grams", "filter": ["lowercase"]}}
    fields = {"name": {"type": "text", "analyzer": "grams"}, "price": {"type": "float"}}
    names = ["Jacke mit Kapuze", "Jacke mit Kappe", "Jacke aus Wolle", "Rolle"]
    documents = [{"name": name, "price": 5} for name in names]
    url = shop.index(documents, fields, {"analysis": analysis}).url
    both = ["--field=name", "--field=price"]
    assert sorted(shop.search(url, "jacket -hood", *both)) == [1, 2]
    assert shop.search(url, "jacket +wool", *both) == [2]


def test_a_harvested_shops_requests_fit_ngrams_and_many_fields(shop):
    grams = {"type": "ngram", "min_gram": 2, "max_gram": 3}
    analysis = {"tokenizer": {"grams": grams}, "analyzer": {"grams": {"tokenizer": "grams"}}}
    products = production.ROOT / "examples/shop/products.jsonl"
    documents = list(map(json.loads, products.read_text(encoding="utf-8").splitlines()))
    fields = {name: {"type": "text", "analyzer": "grams"} for name in ["title", "body"]}
    fields |= {f"other{n}": TEXT for n in range(28)}
    fields["bare"] = {"type": "text", "index_options": "docs"}
    index = shop.index(documents, fields, {"analysis": analysis})
    with termbridge.Writer.create(shop.folder / "shop.tb", "minilm") as writer:
        writer.harvest("de", documents)
    en_de = termbridge.Index(shop.folder / "shop.tb").pair("en", "de")
    for query in ["rain jacket for kids", "a warm wool jacket with a hood for cold days " * 3]:
        for named in [["title^2", "body"], []]:
            body = en_de.expand(query).to_opensearch(named)
            assert index.search(body) and len(json.dumps(body, separators=",:")) < 13_000


def test_a_jacket_without_a_hood_comes_first(shop):
    names = ["Jacke mit Kapuze", "Jacke ohne Kapuze", "Jacke"]
    url = shop.index([{"name": name} for name in names], {"name": TEXT}).url
    assert shop.search(url, "jacket without hood", "--field=name") == [1, 2, 0]
    flags = ["--from=en", "--to=de", "--id=_id", "--field=name", "--format=jsonl", "-k1"]
    assert json.loads(shop.run("search", url, *flags, "--enough=1", "jacket hood"))["count"] == 2


def test_an_own_authority_and_a_user_who_may_not_see_mappings(shop):
    """The server has no security of its own, so nginx adds the certificate and the refusal."""
    documents = [{"name": "Mantel"}] * 1200 + [{"name": "Jacke Schal"}]
    server, name = shop.index(documents, {"name": TEXT}).url.rsplit("/", 1)
    block = production.blocks("nginx")[0].replace("http://127.0.0.1:7700", server)
    block = block.replace("location /", "location ~ _mapping { return 403; } location /")
    with production.nginx(shop.folder, block) as port:
        url = f"https://localhost:{port}/{name}"
        assert "--ca-file" in shop.refuse("harvest", url, "--lang=de")
        assert "PEM" in shop.refuse("harvest", url, "--lang=de", "--ca-file=terms.csv")
        shop.run("harvest", url, "--lang=de", "--ca-file=authority.pem")
        assert shop.words() == {"Mantel", "Schal"}
        assert shop.search(url, "jacket", "--field=name", "--ca-file=authority.pem") == [1200]


@pytest.mark.parametrize(
    ("format", "filters"),
    [("synonyms", ["terms", "stop"]), ("synonyms-after-stop", ["stop", "german", "terms"])],
)
def test_the_synonyms_load_and_find(shop, format, filters):
    rules = shop.run("export", "-", "--format", format, "--languages=en,de").splitlines()
    own = {"terms": {"type": "synonym_graph", "synonyms": rules}}
    own["german"] = {"type": "stop", "stopwords": "_german_"}
    analyser = {"tokenizer": "standard", "filter": ["lowercase", *filters]}
    analysis = {"filter": own, "analyzer": {"bridged": analyser}}
    index = shop.index(
        [{"name": "Kapuze"}, {"name": "d e"}], {"name": TEXT}, {"analysis": analysis}
    )
    match = {"name": {"query": "hood", "analyzer": "bridged"}}
    assert index.search({"query": {"match": match}}) == [0]


def test_the_pages_example_runs(shop, postgres):
    products = production.ROOT / "examples/shop/products.jsonl"
    documents = list(map(json.loads, products.read_text(encoding="utf-8").splitlines()))
    output = production.run_page(shop.folder, bool, SHOP_URL=shop.index(documents, {}).url)
    assert output.splitlines()[9].startswith("Regenjacke für Kinder")
