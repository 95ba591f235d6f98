//! Review sheets that come again, come twice, or bring a definition.

use super::*;

fn align(scratch: &Scratch, name: &str) {
    scratch.run(&format!("align {EN_FR} --output {name}"));
}

#[test]
fn a_sheet_that_comes_again_undoes_nothing() {
    for has_keys in [true, false] {
        let scratch = wind();
        align(&scratch, "a.csv");
        if !has_keys {
            scratch.write("a.csv", "source,target,decision\ngenerator,générateur,\nanemometer,anémomètre,\ntransformer,transformateur,\n");
        }
        let add = |name| format!("add terms.tb {name} --languages en,fr");
        fill(&scratch, "a.csv", "generator", &[("decision", "accept"), ("comment", "First")]);
        fill(&scratch, "a.csv", "anemometer", &[("decision", "reject")]);
        scratch.run(&add("a.csv"));
        let id = scratch.snapshot().concepts_with_term("en", "generator").unwrap()[0]
            .id()
            .unwrap()
            .to_owned();
        scratch.run(&format!("edit terms.tb --id {id} --rename fr=générateur génératrice"));
        scratch.run(&format!("withdraw {EN_FR} anemometer anémomètre"));
        scratch.write("copy.csv", scratch.read("a.csv"));
        scratch.changes_nothing(&add("a.csv copy.csv"));

        fill(&scratch, "a.csv", "generator", &[("comment", "Second")]);
        fill(&scratch, "a.csv", "transformer", &[("decision", "accept")]);
        scratch.run(&add("a.csv"));
        assert_eq!(
            [scratch.french("generator"), scratch.french("transformer")],
            [["génératrice"], ["transformateur"]]
        );
        assert_eq!(scratch.snapshot().decision_count(), 1);

        // The pair is open again, and a new sheet may decide it as the old one did.
        fs::remove_file(scratch.path("a.csv")).unwrap();
        align(&scratch, "a.csv");
        fill(&scratch, "a.csv", "anemometer", &[("decision", "reject")]);
        scratch.run(&add("a.csv"));
        assert_eq!(scratch.snapshot().decision_count(), 2);
    }
}

#[test]
fn two_reviewers_who_disagree_on_a_row_conflict() {
    let accept = [("decision", "accept")];
    for (first, second, named) in [
        (&accept[..], &[("decision", "reject")][..], ["accepted", "rejected"]),
        (&[("correction", "alternateur")], &[("correction", "dynamo")], ["alternateur", "dynamo"]),
    ] {
        let scratch = wind();
        for (name, cells) in [("a.csv", first), ("b.csv", second)] {
            align(&scratch, name);
            fill(&scratch, name, "generator", cells);
            fill(&scratch, name, "anemometer", &accept);
        }
        scratch.run("add terms.tb a.csv");
        let decided = scratch.french("generator");
        assert_mentions(scratch.refuse("add terms.tb b.csv"), &named);
        scratch.run("add terms.tb b.csv --prefer file");
        assert!(!scratch.french("generator").contains(&decided[0]));
        scratch.changes_nothing("add terms.tb a.csv b.csv");
    }
}

#[test]
fn two_reviewers_who_agree_keep_their_own_comments() {
    let scratch = wind();
    let mut sheets = [("a.csv", "A", "First"), ("b.csv", "B", "Second")].to_vec();
    sheets.iter().for_each(|(name, ..)| align(&scratch, name));
    sheets.push(("b.csv", "B", "Third"));
    for (name, reviewer, comment) in sheets {
        fill(&scratch, name, "generator", &[("decision", "accept"), ("comment", comment)]);
        scratch.run(&format!("add terms.tb {name} --reviewer {reviewer}"));
    }
    let shown =
        outline(&scratch.snapshot().concepts_with_term("en", "generator").unwrap()).concat();
    assert_mentions(&shown, &["comment=First / reviewed by=A", "comment=Third(reviewed by=B)"]);
    assert!(!shown.contains("Second"));
}

#[test]
fn a_typed_definition_is_the_concepts() {
    let scratch = wind();
    scratch.write("gaps.csv", "id,en,de,definition\n8,transformer,Trafo,Old\n");
    scratch.run("add terms.tb gaps.csv");
    let definition = |term| {
        let concepts = scratch.snapshot().concepts_with_term("en", term).unwrap();
        concepts[0].definition(&"en".parse().unwrap()).unwrap().to_owned()
    };
    ["a.csv", "b.csv", "untouched.csv"].iter().for_each(|name| align(&scratch, name));
    fill(
        &scratch,
        "a.csv",
        "generator",
        &[
            ("decision", "accept"),
            ("definition", "It makes power."),
            ("target definition", "Il produit."),
        ],
    );
    fill(&scratch, "a.csv", "anemometer", &[("definition", "It measures wind.")]);
    fill(&scratch, "a.csv", "transformer", &[("definition", "New")]);
    fill(&scratch, "b.csv", "transformer", &[("definition", "Other")]);
    assert_mentions(
        scratch.refuse(&format!("align {EN_FR} --output b.csv")),
        &["not in the index"],
    );
    scratch.run("add terms.tb a.csv");
    assert_eq!(
        ["generator", "anemometer", "transformer"].map(definition),
        ["It makes power.", "It measures wind.", "New"]
    );
    assert_mentions(
        scratch.run("show terms.tb --lang en generator"),
        &["definition@fr", "Il produit."],
    );
    assert_mentions(scratch.refuse("add terms.tb b.csv"), &["New", "Other"]);
    scratch.run("edit terms.tb --id 8 --definition Newest");
    scratch.changes_nothing("add terms.tb a.csv untouched.csv");
}

#[test]
fn a_sheet_of_gaps_and_an_export_show_all_the_languages_of_a_concept() {
    let scratch = wind();
    scratch.write("gaps.csv", "id,en,de,es\n8,transformer,Trafo|Wandler,transformador\n");
    scratch.write("it.txt", "mozzo\n");
    scratch.run("add terms.tb gaps.csv --terms it=it.txt");
    scratch.run("align terms.tb --to fr --missing --output a.csv");
    assert_mentions(
        scratch.read("a.csv"),
        &["en: transformer; de: Trafo, Wandler; es: transformador"],
    );

    scratch.run("export terms.tb b.csv --languages en,fr,it");
    fill(&scratch, "b.csv", "hub", &[("it", "mozzo")]);
    assert_mentions(scratch.read("b.csv"), &["en,fr,it,"]);
    scratch.run("add terms.tb b.csv");
    assert_mentions(shown(&scratch, "1"), &["en hub, fr moyeu, it mozzo"]);
}
