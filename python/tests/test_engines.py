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
    "trap": "Falle\" OR \"Köder' | 'Köder\\",
}
TEXTS = [
    "Jacke mit Kapuze",
    "Jacke ohne Kapuze",
    "Jacke aus Wolle, warm",
    "Pullover aus Wolle",
    "Köder",
]
SIGNS = [
    *"\"'\\()[]{}^~*?:/&|!<>=+-,.;%$#`“”’\0\n\t",
    *["\\\\", '\\"', "''", "&&", "||", "<->", ":*", "*:*", "{!", "^2", "~1", "body:", "--"],
    *["AND", "OR", "NOT", "NEAR", "TO", "IN", "NEAR(", "und", "the", "without", "-free"],
    *["jacket", "hood", "trap", "wool", "x" * 3000, "é", "风", "1.5"],
]


@pytest.fixture(scope="module")
def en_de(tmp_path_factory):
    path = tmp_path_factory.mktemp("engines") / "terms.tb"
    with termbridge.Writer.create(path, model="none") as writer:
        for english, german in TERMS.items():
            writer.add_concept({"en": english, "de": german})
    return termbridge.Index(path).pair("en", "de")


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
    assert found("wool jacket") == [0, 1, 2, 3]
    assert found("wool jacket", all_words=True) == [2]
    assert found("jacket +wool") == [2, 3]
    assert found("jacket -wool") == [0, 1]
    assert found("jacket -(+wool +warm)") == [0, 1]
    assert found('"warm wool"') == [2]
    assert found("jacket -und") == [0, 1, 2]
    assert found("und -wool") == found("-wool") == found("") == found("+?") == []
    drops_ohne = language == "german" and not isinstance(engine, engines.Sqlite)
    assert found("jacket -hood") == ([2] if drops_ohne else [1, 2])


def test_what_has_an_unwanted_thing_comes_last(engine, en_de, language):
    expansion = en_de.expand("jacket without hood")
    fetched = engine.fetch(expansion, 10)
    ordered = [fetched[best.index] for best in expansion.rerank(TEXTS[at] for at in fetched)]
    assert ordered == [1, 2, 0]
    if not isinstance(engine, engines.Sqlite | engines.Postgres):
        assert fetched == ordered if language == "simple" else fetched[0] == 2


def test_no_text_is_a_syntax_error_or_adds_a_clause(engine, en_de):
    """Only a clause that a text has broken out to add could find the last document."""
    generator = random.Random(1)
    for _ in range(400):
        parts = generator.choices(SIGNS, k=generator.randint(1, 12))
        query = "".join(part + generator.choice(["", "", " "]) for part in parts)
        expansion = en_de.expand(query, all_words=generator.random() < 0.2)
        assert len(TEXTS) - 1 not in engine.fetch(expansion, 10), query


def test_the_longest_query_is_within_every_engines_limits(engine, en_de):
    words = [f"w{number}" for number in range(100)]
    query = " ".join(["jacket", *words, *(f"-x{word}" for word in words[:30])])
    assert sorted(engine.fetch(en_de.expand(query), 10)) == [0, 1, 2]
