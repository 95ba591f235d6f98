"""Expansions against real engines. `.ci/opensearch` runs these with OpenSearch among them."""

import os
import random
from contextlib import closing

import engines
import pytest

import termbridge

KINDS = [engines.Sqlite, engines.Postgres, engines.TantivyPy]
if "OPENSEARCH_URL" in os.environ:
    KINDS += [engines.QueryString, engines.OpenSearch]

TERMS = {
    "jacket": "Jacke",
    "hood": "Kapuze",
    "wool": "Wolle",
    "warm": "warm",
    "hat": "Kopf",
    "trap": "Falle\" OR \"Köder' | 'Köder\\",
}
TEXTS = [
    "Jacke mit Kapuze",
    "Jacke ohne Kapuze",
    "Jacke aus Wolle, warm",
    "Pullover aus Wolle",
    "Wolle hält den Kopf auch im Winter lange warm",
    "Köder",
]
SIGNS = [
    *"\"'\\()[]{}^~*?:/&|!<>=+-,.;%$#`“”’\0\n\t",
    *["\\\\", '\\"', "''", "&&", "||", "<->", ":*", "*:*", "{!", "^2", "~1", "body:", "--"],
    *["${q}", "{count}", "%s", '<a href="x">', "a'b", 'a"b'],
    *["AND", "OR", "NOT", "NEAR", "TO", "IN", "NEAR(", "und", "the", "without", "-free"],
    *["jacket", "hood", "trap", "wool", "x" * 3000, "é", "风", "1.5"],
]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    path = tmp_path_factory.mktemp("engines") / "terms.tb"
    with termbridge.Writer.create(path, model="none") as writer:
        for english, german in TERMS.items():
            writer.add_concept({"en": english, "de": german})
        for number in range(100):
            writer.add_concept({"en": f"e{number}", "de": f"d{number}"})
        writer.harvest("de", [{"body": text} for text in TEXTS[:-1]])
    return termbridge.Index(path)


@pytest.fixture(scope="module")
def en_de(index):
    return index.pair("en", "de")


# An engine that is set to German stems, and drops `ohne` as a stop word.
@pytest.fixture(scope="module", params=["simple", "german"])
def language(request):
    return request.param


@pytest.fixture(scope="module", params=KINDS, ids=lambda kind: kind.__name__)
def engine(request, language, postgres):
    with closing(request.param(TEXTS, language)) as engine:
        yield engine


def test_signs_mean_the_same_on_every_engine(engine, en_de, language):
    def found(query, **options):
        return sorted(engine.fetch(en_de.expand(query, **options), 10))

    assert found("jacket") == [0, 1, 2]
    assert found("wool jacket") == [0, 1, 2, 3, 4]
    assert found("wool jacket", all_words=True) == [2]
    assert found("jacket +wool") == [2, 3, 4]
    assert found("wool +hat") == [4]
    assert found("jacket -wool") == [0, 1]
    assert found("jacket -(+wool +warm)") == [0, 1]
    assert found('"warm wool"') == [2]
    assert found('wool -"warm wool"') == [3, 4]
    assert found("jacket -und") == [0, 1, 2]
    assert found("und -wool") == found("-wool") == found("") == found("+?") == []
    drops_stop_words = language == "german" and not isinstance(engine, engines.Sqlite)
    assert found("jacket -hood") == ([2] if drops_stop_words else [1, 2])
    assert found("jacket +und") == ([0, 1, 2] if drops_stop_words else [])


def test_what_has_an_unwanted_thing_comes_last(engine, en_de, language):
    expansion = en_de.expand("jacket without hood")
    fetched = engine.fetch(expansion, 10)
    ordered = [fetched[best.index] for best in expansion.rerank(TEXTS[at] for at in fetched)]
    assert ordered == [1, 2, 0]
    if not isinstance(engine, engines.Sqlite | engines.Postgres):
        assert fetched == ordered if language == "simple" else fetched[0] == 2


# A query in the documents' own language is also sent as it was typed.
@pytest.mark.parametrize("source", ["en", "de"])
def test_no_text_is_a_syntax_error_or_adds_a_clause(engine, index, source):
    """Only a clause that a text has broken out to add could find the last document."""
    generator, pair = random.Random(1), index.pair(source, "de")
    for _ in range(300):
        parts = generator.choices(SIGNS, k=generator.randint(1, 12))
        query = "".join(part + generator.choice(["", "", " "]) for part in parts)
        expansion = pair.expand(query, all_words=generator.random() < 0.2)
        assert len(TEXTS) - 1 not in engine.fetch(expansion, 10), query


def test_a_long_query_with_many_signs_is_within_every_engines_limits(engine, en_de):
    words = [f"e{number}" for number in range(100)]
    query = " ".join(["jacket", *words, *(f"-{word}" for word in words)])
    assert sorted(engine.fetch(en_de.expand(query), 10)) == [0, 1, 2]
    assert engine.fetch(en_de.expand(" ".join(words), all_words=True), 10) == []
