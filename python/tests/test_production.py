"""Search as docs/production.md sets it up. These fetch minilm and mmarco once."""

import datetime
import http.client
import json
import shlex
import ssl
import subprocess
import sys

import production
import pytest

import termbridge


def test_the_pages_examples_run(tmp_path, postgres):
    lines = production.run_page(tmp_path, lambda block: "SHOP_URL" not in block).splitlines()
    assert [line.rpartition(" ")[0] for line in lines[:9:3]] == ["Regenjacke für Kinder"] * 3
    assert lines[9].endswith("['Socken', 'Wolle']")
    replica = termbridge.Index(tmp_path / "replica.tb")
    assert replica.info().prepared == ["en"] and not replica.complete("de", "Cello")
    production.run(["bash", "-ec", production.blocks("sh")[-1]], tmp_path)
    assert replica.reload() and replica.complete("de", "Cello")


def test_the_server_works_behind_the_pages_proxy(path, tmp_path):
    (tmp_path / "token.txt").write_text("secret")
    line = production.blocks("console")[0].replace("shop.tb", path.name)
    serve = [production.command(), *shlex.split(line)[2:], "--listen", "127.0.0.1:0", "--quiet"]
    with subprocess.Popen(serve, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            block = production.blocks("nginx")[0].replace("http://127.0.0.1:7700", address)
            with production.nginx(tmp_path, block) as port:
                trust = ssl.create_default_context(cafile=tmp_path / "authority.pem")
                trust.verify_flags &= ~ssl.VERIFY_X509_STRICT

                def status(origin):
                    proxy = http.client.HTTPSConnection("localhost", port, context=trust)
                    headers = {"Host": "terms.example:8443", "Origin": origin}
                    headers |= {
                        "Authorization": "Bearer secret",
                        "Content-Type": "application/json",
                    }
                    body = {"from": "en", "to": "fr", "query": "hub", "documents": ["moyeu"]}
                    proxy.request("POST", "/v1/rerank", json.dumps(body), headers)
                    return proxy.getresponse().status

                assert status("https://terms.example:8443") == 200
                assert status("https://other.example") == 403
        finally:
            server.terminate()


def test_documents_are_harvested_as_values_and_never_wiped_by_accident(path):
    def words():
        return [term.text for term in termbridge.Index(path).complete("de", "", 100)]

    day = datetime.date(2026, 1, 1)
    rows = [{"sku": 1, "name": "Jacke Hose", "since": day, "price": float("nan")}]
    with termbridge.Writer.open(path) as writer:
        assert writer.harvest("de", iter(rows), id="sku") == 2
    with termbridge.Writer.open(path) as writer:
        with pytest.raises(termbridge.Error, match="update=True or replace=True") as raised:
            writer.harvest("de", [{"sku": 2, "name": "Mütze"}])
        assert raised.value.kind == "conflict"
        with pytest.raises(TypeError, match="dicts"):
            writer.harvest("de", ["Mütze"])
        writer.harvest("de", [{"sku": 2, "name": "Mütze"}], id="sku", update=True, delete=[1])
    assert words() == ["Hose", "Jacke", "Mütze"]
    with termbridge.Writer.open(path) as writer:
        writer.harvest("de", [{"name": "Schal"}], replace=True)
    assert words() == ["Schal"]


def test_highlights_are_slices_of_the_text(en_fr):
    text = "Été : l'éolienne a un moyeu."
    marks = en_fr.expand("wind turbine hub").highlight(text)
    assert [text[start:end] for start, end in marks] == ["éolienne", "moyeu"]


def test_a_cross_encoder_gives_the_servers_scores(path):
    query = "what are the blades made of?"
    documents = ["Il pleut à Paris.", "Les pales sont en fibre de verre.", ""]
    own = termbridge.CrossEncoder().rerank(query, documents, top_n=2)
    assert len(own) == 2 and own[0].index == 1
    assert 1 > own[0].relevance_score > 5 * own[1].relevance_score > 0

    serve = [production.command(), "serve", path, "--rerank", "--listen", "127.0.0.1:0", "--quiet"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            client = http.client.HTTPConnection(server.stdout.readline().strip().split("//")[1])
            body = json.dumps({"model": "any", "query": query, "documents": documents, "top_n": 2})
            client.request("POST", "/v1/rerank", body, {"Content-Type": "application/json"})
            results = json.load(client.getresponse())["results"]
        finally:
            server.terminate()
    assert [termbridge.Reranked(**result) for result in results] == own


def test_a_wheel_whose_runtime_does_not_load_counts_as_none(tmp_path):
    """With no other runtime the advice is to download one, as it would be with no wheel."""
    termbridge.Writer.create(tmp_path / "wind.tb", "minilm").commit()
    (tmp_path / "onnxruntime/capi").mkdir(parents=True)
    (tmp_path / "onnxruntime/__init__.py").touch()
    (tmp_path / "onnxruntime/capi/libonnxruntime.so.1.16.3").write_text("no library")
    code = """
import termbridge
try:
    termbridge.Index("wind.tb", download=False).warm_up()
    print("loaded")
except termbridge.Error as error:
    print(error)
"""
    python = [sys.executable, "-c", code]
    assert production.run(python, tmp_path) == "loaded\n"
    empty_cache = production.run(python, tmp_path, TERMBRIDGE_CACHE=str(tmp_path / "cache"))
    assert "not on this machine" in empty_cache and "download=True" in empty_cache
