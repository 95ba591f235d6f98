import dataclasses
import json
import os
import pickle
import runpy
import subprocess
from types import SimpleNamespace

import numpy
import pandas
import pytest

import termbridge


def printed(*arguments):
    command = [os.environ["TERMBRIDGE"], *arguments]
    output = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout
    return [json.loads(line) for line in output.splitlines()]


def test_hits_are_the_commands_own(path, en_fr):
    queries = ["hubs", "generator", "boss"]
    flags = ["--from=en", "--to=fr", "--format=jsonl", "--explain"]
    answers = en_fr.lookup_many(pandas.Series(queries), explain=True)
    assert answers == [en_fr.lookup(query, explain=True) for query in queries]
    for answer, line in zip(answers, printed("lookup", path, *flags, *queries), strict=True):
        for hit, shown in zip(answer, line["hits"], strict=True):
            own = dataclasses.asdict(hit)
            if hit.explanation and hit.explanation.competing_term is None:
                del own["explanation"]["competing_term"]
            assert {key: value for key, value in own.items() if value is not None} == {
                "query": line["query"],
                **shown,
            }
    assert (answers[0][0].term, answers[0][0].confidence) == ("moyeu", 0.9)
    assert answers[2].forbidden == [termbridge.Forbidden("boss", "hub")]
    assert len(en_fr.lookup("generator", 1)) == 1
    assert not en_fr.lookup("generator", min_confidence=1)


def test_a_data_frame_takes_every_result_and_pickle_keeps_it(path, en_fr):
    index = termbridge.Index(path)
    for result, column, first in [
        (en_fr.lookup("hub"), "term", "moyeu"),
        (en_fr.lookup_many(["hub", "x"]).hits, "query", "hub"),
        (en_fr.align(), "origin", "approved"),
        (index.concepts(), "id", "7"),
        (index.terms("fr"), "text", "moyeu"),
        (index.complete("fr", "gen"), "text", "générateur"),
        (index.spot("en", "Two hubs"), "closeness", "inflection"),
        (en_fr.expand("hub").spans, "text", "hub"),
        (index.verify_segments("en", "fr", [("The hub.", "L'axe.")]), "kind", "missing"),
    ]:
        assert pandas.DataFrame(result)[column][0] == first
        assert pickle.loads(pickle.dumps(result)) == result


def test_positions_count_characters(path, en_fr):
    text = "🌬️ Où sont les éoliennes ?"
    [spot] = termbridge.Index(path).spot("fr", text)
    assert (text[spot.start : spot.end], spot.term) == ("éoliennes", "éolienne")
    query = "größer 🌬️ hub"
    assert [query[span.start : span.end] for span in en_fr.expand(query).spans][-1] == "hub"


def test_an_expansion_gives_the_commands_request(path, en_fr):
    flags = ["--from=en", "--to=fr", "--format=opensearch", "--field=title^2", "--keep=generator"]
    expansion = en_fr.expand("+hub generator", keep=["generator"])
    [request] = printed("expand", path, *flags, "+hub generator")
    assert expansion.to_opensearch(["title^2"]) == request
    assert pickle.loads(pickle.dumps(expansion)) == expansion
    assert (expansion.required, expansion.spans[0].alternatives[0].text) == ([[0]], "moyeu")


def test_the_classes_are_those_of_the_library(root):
    generate = SimpleNamespace(**runpy.run_path(str(root / "python/generate.py")))
    assert generate.TARGET.read_text("utf-8") == generate.source(), "run `python generate.py`"


def test_an_expansion_takes_the_librarys_options_and_no_others(en_fr):
    def texts(**options):
        return [one.text for one in en_fr.expand("hub", **options).spans[0].alternatives]

    assert texts() == texts(keep=None) == texts(min_weight=numpy.float32(0)) != ["moyeu"]
    assert texts(max_alternatives=1) == ["moyeu"]
    assert texts(keep=pandas.Series(["hub"])) == texts(keep={"hub"}) == ["hub"]
    for options, kind, text in [
        ({"min_wieght": 0.2}, TypeError, "min_wieght"),
        ({"keep": "hub"}, TypeError, "keep: invalid type"),
        ({"min_weight": 20}, termbridge.Error, "min_weight: 20 is not a probability"),
    ]:
        with pytest.raises(kind, match=text):
            texts(**options)


def test_concepts_are_found_by_id_and_by_term(path):
    index = termbridge.Index(path)
    hub = index.concept("7")
    assert [(term.text, term.status) for term in hub.terms][:2] == [
        ("hub", None),
        ("boss", "forbidden"),
    ]
    assert hub.fields == [termbridge.Field("definition", "It holds the blades.", role="definition")]
    assert (index.concepts(("fr", "moyeu")), index.concept("9")) == ([hub], None)
    assert (index.info().terms, index.info().model) == ({"en": 5, "fr": 5}, None)


def test_files_are_verified(path, tmp_path):
    file = tmp_path / "ui.tsv"
    file.write_text("The hubs turn.\tLes moyeux tournent.\nOil the hub.\tHuilez l'axe.\n", "utf-8")
    index = termbridge.Index(path)
    [finding] = index.verify(file, languages=["en", "fr"], output=tmp_path / "findings.xlsx")
    assert (finding.segment, finding.term, finding.expected) == (2, "hub", ["moyeu"])
    assert (tmp_path / "findings.xlsx").read_bytes().startswith(b"PK")
    assert not index.verify([file], languages=["en", "fr"], ignore=["missing"])
    with pytest.raises(termbridge.Error, match="another place"):
        index.verify(file, languages=["en", "fr"], output=file)


def test_a_file_of_keys_is_checked_against_a_baseline(path, tmp_path):
    source, french, baseline = (tmp_path / name for name in ["en.json", "fr.json", "ok.jsonl"])
    source.write_text('{"oil": "Oil the hub."}', "utf-8")
    french.write_text('{"oil": "Huilez l\'axe."}', "utf-8")
    index = termbridge.Index(path)
    [finding] = index.verify(french, source_file=source, consistency=True)
    assert (finding.id, finding.counts) == ("oil", [])
    index.verify(french, source_file=source, baseline=baseline, update_baseline=True)
    report = index.verify(french, source_file=source, baseline=baseline)
    assert (report.findings, report.accepted) == ([], 1)


def test_a_data_frame_of_segments_is_not_read_by_its_column_names(path):
    frame = pandas.DataFrame({"en": ["Oil the hub."], "fr": ["Huilez l'axe."]})
    with pytest.raises(TypeError, match="values"):
        termbridge.Index(path).verify_segments("en", "fr", frame)
    assert len(termbridge.Index(path).verify_segments("en", "fr", frame.values)) == 1


def test_an_error_has_its_kind_and_names_the_argument_that_mends_it(path, tmp_path):
    (tmp_path / "old.csv").write_bytes("en,fr\nblade,pale d'éolienne\n".encode("cp1252"))
    with termbridge.Writer.open(path) as writer:
        for call, kind, text in [
            (lambda: termbridge.Index(tmp_path / "none.tb"), "not_an_index", "none.tb"),
            (lambda: termbridge.Index(path).pair("en", "de"), "unknown_language", "en, fr"),
            (lambda: termbridge.Index(path, device="gpu"), "invalid_input", "cuda"),
            (lambda: termbridge.Index(path, model=3), "invalid_input", "encode"),
            (lambda: termbridge.Writer.open(path, wait=0), "locked", "another writer"),
            (lambda: termbridge.Writer.create(path, "none"), "already_exists", "replace=True"),
            (lambda: writer.import_file(tmp_path / "old.csv"), "invalid_input", "encoding="),
        ]:
            with pytest.raises(termbridge.Error, match=text) as raised:
                call()
            assert pickle.loads(pickle.dumps(raised.value)).kind == kind
        with pytest.raises(TypeError, match="give a list"):
            writer.add_terms("fr", "moyeu")
        assert writer.import_file(tmp_path / "old.csv", encoding="windows-1252").concepts == 1
