import pandas
import pytest

import termbridge


def approved(path, query):
    hits = termbridge.Index(path).pair("en", "fr").lookup(query)
    return [hit.term for hit in hits if hit.origin == "approved"]


def test_a_block_that_fails_commits_nothing_and_frees_the_index(path):
    with pytest.raises(ZeroDivisionError), termbridge.Writer.open(path) as writer:
        writer.accept(("en", "blade"), ("fr", "pale"))
        raise ZeroDivisionError
    assert approved(path, "blade") == []
    with pytest.raises(termbridge.Error, match="closed"):
        writer.commit()
    termbridge.Writer.open(path, wait=0).close()


def test_a_small_index_is_the_same_when_fast_and_short_of_memory(tmp_path):
    answers = []
    for name, options in [("usual", {}), ("tight", {"fast": True, "memory": 0})]:
        with termbridge.Writer.create(tmp_path / name, model="none", **options) as writer:
            writer.add_terms("en", [f"turbine {n}" for n in range(300)])
        with termbridge.Writer.open(tmp_path / name, memory=options.get("memory")) as writer:
            writer.add_terms("fr", [f"la turbine {n}" for n in range(300)])
        answers.append(list(termbridge.Index(tmp_path / name).pair("en", "fr").lookup("turbine 7")))
    assert answers[0] == answers[1]
    assert answers[0][0].term == "la turbine 7"


def test_decisions_show_after_a_reload(path):
    index = termbridge.Index(path)
    with termbridge.Writer.open(path, reviewer="Reviewer A") as writer:
        writer.accept(("en", "generator"), ("fr", "générateur"))
        writer.reject(("en", "generator"), ("fr", "générer"))
        writer.forbid(("en", "hub"), ("fr", "noyau"))
        assert writer.withdraw(("en", "hub"), ("fr", "noyau"))
        with pytest.raises(termbridge.Error, match="forbids") as raised:
            writer.accept(("fr", "moyeu"), ("en", "boss"))
        assert raised.value.kind == "conflict"
        assert writer.commit(learn=False).added == 3
    assert (index.decisions(), index.reload(), index.reload()) == ([], True, False)
    decisions = index.decisions()
    assert [(one.target, one.verdict) for one in decisions] == [
        ("générateur", "accepted"),
        ("générer", "rejected"),
    ]
    assert "Reviewer A" in [field.value for field in decisions[0].fields]
    assert "générer" not in [hit.term for hit in index.pair("en", "fr").lookup("generator")]


def test_concepts_are_added_edited_merged_and_removed(path):
    with termbridge.Writer.open(path) as writer:
        blade = writer.add_concept({"en": "blade", "fr": ["pales", "aile"]}, fields={"note": "New"})
        writer.edit(
            blade.id,
            rename={("fr", "pales"): "pale"},
            status={("fr", "aile"): "forbidden"},
            add=[("de", "Blatt")],
        )
        writer.add_concept({"en": "rotor hub", "fr": "moyeu du rotor"}, id="9")
        assert len(writer.merge(["7", "9"]).terms) == 5
        assert writer.remove_concept("8").terms[0].text == "wind turbine"
        assert writer.remove_terms("fr", ["générer", "absent"]) == ["absent"]
    assert [approved(path, query) for query in ["blade", "hub", "wind turbine"]] == [
        ["pale"],
        ["moyeu", "moyeu du rotor"],
        [],
    ]


def test_a_review_sheet_goes_through_pandas_and_into_an_export(path, en_fr, tmp_path):
    sheet = tmp_path / "review.csv"
    assert en_fr.write_review(sheet) == 2
    pandas.read_csv(sheet).assign(decision="accept").to_csv(sheet, index=False)
    with termbridge.Writer.open(path) as writer:
        assert writer.import_file(sheet).decisions == 2
    assert termbridge.Index(path).export(tmp_path / "terms.tbx").concepts == 4
    with termbridge.Writer.create(tmp_path / "copy.tb", "none") as writer:
        writer.import_file(tmp_path / "terms.tbx")
    assert approved(tmp_path / "copy.tb", "anemometer") == ["anémomètre"]


def test_sync_removes_what_a_file_no_longer_has(path, tmp_path):
    (tmp_path / "wind.csv").write_text("id,en,fr\n7,hub,moyeu\n", encoding="utf-8")
    with termbridge.Writer.open(path) as writer:
        writer.import_file(tmp_path / "wind.csv", sync=True)
    assert [concept.id for concept in termbridge.Index(path).concepts()] == ["7"]


def test_terms_are_extracted_and_mined(root, tmp_path):
    miner, texts = termbridge.Miner("none"), root / "examples/texts"
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    with pytest.warns(UserWarning, match="broken.pdf"):
        terms = miner.extract("en", [texts / "en", tmp_path / "broken.pdf"])
    assert "wind turbine" in list(pandas.DataFrame(terms).term)

    verbs = {"Oil": "Huilez", "Check": "Vérifiez", "Clean": "Nettoyez", "Turn": "Tournez"}
    nouns = {"hub": "moyeu", "brake": "frein", "shaft": "arbre"}
    lines = (f"{a} the {b}.\t{verbs[a]} le {nouns[b]}.\n" for a in verbs for b in nouns)
    (tmp_path / "memory.tsv").write_text("".join(lines), encoding="utf-8")
    sheet = tmp_path / "mined.csv"
    pairs = miner.mine("en", "fr", tmp_path / "memory.tsv", terms=nouns, review=sheet)
    assert {pair.source: pair.target for pair in pairs} == nouns
    assert len(pandas.read_csv(sheet)) == 3

    with termbridge.Writer.create(tmp_path / "texts.tb", "none") as writer:
        rows = miner.glossary(writer, ("en", texts / "en"), ("fr", texts / "fr"))
    assert ("rotor", "rotor") in [(row.source, row.target) for row in rows]


def test_changes_are_listed_undone_and_purged(path, tmp_path):
    with termbridge.Writer.open(path, reviewer="Reviewer A") as writer:
        pairs = [(("en", "yaw"), ("fr", "lacet")), (("en", "gust"), ("fr", "rafale"))]
        writer.accept_all(pairs)
        assert len(writer.replace_term(("fr", "lacet"), "azimut")) == 1
    replaced, accepted = termbridge.Index(path).history(limit=2)
    assert (replaced.action, replaced.who) == ("replace", "Reviewer A")
    assert len(accepted.after.decisions) == 2
    assert len(termbridge.Index(path).history(replaced.after.concepts[0].id)) == 2
    for reviews in [False, True]:
        termbridge.Index(path).export(tmp_path / "terms.tbx", reviews=reviews)
        assert ("Reviewer A" in (tmp_path / "terms.tbx").read_text()) == reviews

    with termbridge.Writer.open(path) as writer:
        with pytest.raises(termbridge.Error, match="stand in the way"):
            writer.undo(accepted.change)
        assert writer.undo() == replaced.change
        assert writer.purge_reviewer("Reviewer A") > 0
        writer.purge_history()
    assert (approved(path, "yaw"), termbridge.Index(path).history()) == (["lacet"], [])


def test_a_conflict_names_both_values_until_a_side_is_preferred(path, tmp_path):
    copy = tmp_path / "copy.tbx"
    termbridge.Index(path).export(copy)
    copy.write_text(copy.read_text().replace(">moyeu<", ">pivot<"))
    with termbridge.Writer.open(path) as writer:
        hub = termbridge.Index(path).concepts(("en", "hub"))[0]
        writer.edit(hub.id, rename={("fr", "moyeu"): "axe"})
        with pytest.raises(termbridge.Error, match=r"axe.*pivot.*prefer=") as raised:
            writer.import_file(copy)
        assert raised.value.kind == "conflict"
        writer.import_file(copy, prefer="file")
    assert approved(path, "hub") == ["pivot"]
