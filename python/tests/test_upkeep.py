"""The jobs beside lookups: hosts, the server, shards, damage and model folders."""

import json
import urllib.error
import urllib.request

import pytest

import termbridge


class Letters:
    def encode(self, phrases):
        return [[1.0 + phrase.count(letter) for letter in "aeourtn"] for phrase in phrases]


def test_a_host_is_harvested_searched_and_scored(path, tmp_path):
    documents = [{"n": "a", "text": "Le moyeu tourne"}, {"n": "b", "text": "Une éolienne"}]
    (tmp_path / "texts.jsonl").write_text("\n".join(map(json.dumps, documents)))
    host = termbridge.Host(tmp_path / "texts.jsonl")
    with termbridge.Writer.open(path) as writer:
        assert writer.harvest("fr", host, fields=["text"]) == 5
    searcher = termbridge.Index(path).pair("en", "fr").searcher(host, ["text"], "n")
    found = searcher.search("hub", enough=1)
    assert (found.ids, found.count, found.relaxed, found.degraded) == (["a"], 1, False, None)
    (tmp_path / "judged.tsv").write_text("hub\ta\nwind turbine\ta\n")
    assert searcher.evaluate(tmp_path / "judged.tsv") == termbridge.Relevance(2, 0.5, 0.5, 0.5)


def test_a_server_wants_its_token_and_stops_when_it_is_closed(path):
    def lookup(**headers):
        request = urllib.request.Request(
            f"{server.url}/v1/lookup?from=en&to=fr&q=hub", None, headers
        )
        return json.load(urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request))

    with termbridge.Server(path, listen="127.0.0.1:0", token="secret") as server:
        assert lookup(Authorization="Bearer secret")["hits"][0]["term"] == "moyeu"
        with pytest.raises(urllib.error.HTTPError, match="401"):
            lookup()
    with pytest.raises(urllib.error.URLError, match="refused"):
        lookup()


def test_damage_is_found_and_repaired(path):
    assert termbridge.check(path) == []
    next(path.glob("*.terms")).write_bytes(b"lost")
    assert ".terms" in termbridge.check(path)[0]
    assert termbridge.repair(path) == termbridge.check(path) == []
    assert termbridge.Index(path).find("en", "anemomter")[0].text == "anemometer"


def test_the_terms_of_a_shard_are_not_encoded_again(tmp_path):
    assert (
        termbridge.write_shard(tmp_path / "fr.npy", "fr", ["rotor", "tour"], Letters()).encoded == 2
    )
    with termbridge.Writer.create(tmp_path / "wind.tb", Letters()) as writer:
        writer.import_shard(tmp_path / "fr.npy")
        assert writer.commit().encoded == 0
    assert termbridge.Index(tmp_path / "wind.tb").info().terms == {"fr": 2}


def test_a_model_is_fetched_and_a_folder_that_is_none_is_refused(tmp_path):
    assert (termbridge.fetch_model("minilm") / "termbridge.json").is_file()
    with pytest.raises(termbridge.Error, match=r"modules\.json"):
        termbridge.export_model(tmp_path, tmp_path / "model")
