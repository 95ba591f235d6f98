//! What each decision means, over several rounds of review.

use std::fs;

use termbridge::{Model, Status};

use crate::support::*;

const WIND: &str = "id,en,fr,de\n1,hub,moyeu,Nabe\n2,blade,,Blatt\n";

fn exported(scratch: &Scratch, name: &str) -> String {
    scratch.run(&format!("export terms.tb {name} --reviews"));
    let text = fs::read_to_string(scratch.path(name)).unwrap();
    // A backup ends with the history.
    text.split("{\"history\"").next().unwrap().to_owned()
}

#[test]
fn only_the_later_correction_is_approved_in_every_export() {
    let scratch = Scratch::with_table(WIND);
    scratch.review("tower,pale,,pylône\nblade,lame,,aile");
    scratch.review("tower,pale,,mât\nblade,lame,accept,");
    assert_eq!([scratch.french("tower"), scratch.french("blade")], [["mât"], ["lame"]]);
    for name in &EXPORTS[..7] {
        let text = exported(&scratch, name);
        assert!(
            text.contains("mât") && !text.contains("pylône") && !text.contains("aile"),
            "{text}"
        );
    }
    let mt = scratch.run("export terms.tb - --format mt --languages en,fr");
    assert_eq!(mt, "hub\tmoyeu\ntower\tmât\nblade\tlame\n");
}

#[test]
fn only_a_stored_term_is_a_correction_under_decision() {
    let scratch = Scratch::with_table(WIND);
    for remark in ["not sure", "n/a", "TBD", "aprove", "à voir", "Nabe"] {
        scratch.write(
            "sheet.csv",
            format!("source,target,decision\ntower,tour,ok\nboss,chef,{remark}\n"),
        );
        let error = scratch.refuse("add terms.tb sheet.csv --languages en,fr");
        assert_mentions(error, &["sheet.csv", "line 3", remark]);
    }
    assert_eq!(scratch.snapshot().decision_count(), 0);
    scratch.review("boss,chef,moyeu,\na,un,VRAI,\nb,deux,WAHR,\nc,trois,FAUX,\nd,quatre,ЛОЖЬ,");
    assert_eq!(
        ["boss", "a", "b", "c", "d"].map(|query| scratch.french(query).concat()),
        ["moyeu", "un", "deux", "", ""]
    );
}

#[test]
fn a_sheet_that_lost_a_header_is_never_a_glossary() {
    let scratch = Scratch::with_table(WIND);
    let rest = "runner-up 1,runner-up 2,runner-up 3,source language,target language\n";
    let row = "tower,tour,0.900,accept,,,,,en,fr\n";
    for sheet in [
        format!("source,target,confidence,,correction,{rest}{row}"),
        format!("English,French,confidence,decision,correction,{rest}{row}"),
        "source,target,confidence,source language,target language\ntower,tour,0.9,en,fr\n".into(),
        row.to_owned(),
        format!("source,target,confidence,Entscheidung,correction,{rest}{row}"),
    ] {
        scratch.write("sheet.csv", sheet);
        assert_mentions(
            scratch.refuse("add terms.tb sheet.csv --languages en,fr"),
            &["review sheet"],
        );
    }
    assert_mentions(scratch.refuse("add terms.tb sheet.csv"), &["--column Entscheidung=decision"]);
    scratch.run("add terms.tb sheet.csv --column Entscheidung=decision");
    assert_eq!(scratch.french("tower"), ["tour"]);
}

#[test]
fn an_accepted_pair_is_a_concept_with_who_when_and_their_comment() {
    let scratch = Scratch::with_table(WIND);
    let sheet =
        "source,target,decision,Why\ntower,mât,accept,In the manual\nhub,pivot,reject,Too wide\n";
    scratch.write("sheet.csv", sheet);
    scratch.run("add terms.tb sheet.csv --languages en,fr --reviewer reviewer-1");
    let tower = scratch.snapshot().concepts_with_term("fr", "mât").unwrap().remove(0);
    assert!(tower.id().is_some() && tower.terms()[1].status() == Some(Status::Preferred));
    assert_mentions(
        &outline(&[tower])[0],
        &["Why=In the manual", "reviewed by=reviewer-1", "reviewed on=20"],
    );
    assert_mentions(
        scratch.run("align terms.tb --from en --to de --missing --format tsv"),
        &["tower"],
    );

    scratch.replace_in("sheet.csv", "Too wide", "Too vague");
    scratch.run("add terms.tb sheet.csv --languages en,fr");
    for name in ["a.tbx", "a.jsonl"] {
        assert_mentions(exported(&scratch, name), &["In the manual", "Too vague", "reviewer-1"]);
    }
}

#[test]
fn an_accepted_pair_joins_a_concept_but_makes_no_pair_of_two_senses() {
    let scratch = Scratch::with_table(WIND);
    scratch
        .review("boss,moyeu,accept,\nbank,rive,accept,\nbank,banque,accept,\nshore,rive,accept,");
    assert_eq!(
        scratch.spellings(),
        ["bank rive banque", "blade Blatt", "hub boss moyeu Nabe", "shore rive"]
    );
    scratch.review("boss,moyeu,withdraw,\nbank,rive,reject,\nshore,rive,withdraw,");
    assert_eq!(scratch.spellings(), ["bank banque", "blade Blatt", "hub moyeu Nabe"]);
}

#[test]
fn a_rejection_is_of_one_form_and_one_letter_case() {
    let scratch = Scratch::with_table("en,fr\nhub,moyeu\nrotor,\n,rotor\n");
    scratch.review("hubs,moyeu,reject,\nrotors,rotor,reject,\ntower,Mât,reject,");
    scratch.review("tower,mât,accept,");
    assert_eq!(
        ["hub", "hubs", "tower", "Tower", "towers"].map(|query| scratch.french(query).concat()),
        ["moyeu", "", "mât", "mât", "mât"]
    );
    let suggests = |query| {
        texts(&scratch.snapshot().pair("en", "fr").unwrap().lookup(query).unwrap())
            .contains(&"rotor")
    };
    assert!(suggests("rotor") && !suggests("rotors"));

    // Typed in a letter case that is not stored, it means the pair that is.
    scratch.review("Hub,Moyeu,reject,\nTower,MÂT,reject,");
    assert_eq!([scratch.french("hub"), scratch.french("tower")], [[""; 0]; 2]);
}

#[test]
fn a_gaps_term_leaves_its_concept_when_it_is_rejected() {
    let scratch = Scratch::with_table(WIND);
    scratch.run("align terms.tb --from en --to fr --missing --output gaps.csv");
    let sheet = fs::read_to_string(scratch.path("gaps.csv")).unwrap();
    let tail = sheet.split_once(",en,fr,").unwrap().1;
    for (decision, expected) in [("accept", "blade Blatt pale"), ("reject", "blade Blatt")] {
        let header = sheet.lines().next().unwrap();
        scratch.write("gaps.csv", format!("{header}\nblade,pale,0.5,{decision},,,,,en,fr,{tail}"));
        scratch.run("add terms.tb gaps.csv");
        assert_eq!(scratch.spellings()[0], expected);
    }
}

#[test]
fn a_forbidden_translation_is_listed_as_such_until_that_is_withdrawn() {
    let scratch = Scratch::with_table(WIND);
    let before = concepts(&scratch.snapshot());
    scratch.review("hub,noyau,forbid,\nhub,moyeu,forbid,");
    let stored = outline(&scratch.snapshot().concepts_with_id("1").unwrap());
    assert_mentions(&stored[0], &["fr moyeu!forbidden", "fr noyau!forbidden"]);
    assert!(scratch.snapshot().pair("de", "fr").unwrap().lookup("Nabe").unwrap().is_empty());
    for target in ["noyau", "moyeu"] {
        scratch.run(&format!("withdraw terms.tb --from en --to fr hub {target}"));
    }
    assert_eq!(scratch.snapshot().concepts_with_id("1").unwrap(), before[..1]);
    assert_mentions(
        scratch.refuse("withdraw terms.tb --from en --to fr hub moyeu"),
        &["no decision"],
    );
}

#[test]
fn no_export_offers_a_rejected_pair_of_the_termbase() {
    let scratch = Scratch::with_table(WIND);
    scratch.review("hub,moyeu,reject,");
    for name in EXPORTS {
        scratch.run(&format!("export terms.tb {name}"));
        let other = Scratch::new();
        other.build(Model::none(), |writer| _ = writer.import(scratch.path(name)).unwrap());
        assert_eq!(other.french("hub"), [""; 0], "{name}");
        scratch.run(&format!("add terms.tb {name}"));
    }
    assert!(!exported(&scratch, "a.tbx").contains("<term>moyeu"));
    for format in ["mt", "synonyms"] {
        assert_eq!(
            scratch.run(&format!("export terms.tb - --format {format} --languages en,fr")),
            ""
        );
    }
    assert_mentions(
        scratch.run("align terms.tb --from en --to fr --missing --format tsv"),
        &["hub"],
    );
    scratch.review("hub,moyeu,withdraw,");
    assert_eq!(scratch.french("hub"), ["moyeu"]);
}

#[test]
fn a_rejected_target_is_free_for_other_terms() {
    let (scratch, model) = (Scratch::new(), Toy::new().model());
    scratch.build(model.clone(), |writer| {
        writer.add_terms("en", numbered('e', 0..200)).unwrap();
        writer.add_terms("fr", numbered('f', 0..200)).unwrap();
        writer.add_concept(concept([("en", "hub"), ("fr", "f7")])).unwrap();
    });
    let sureness = || {
        let hit = scratch
            .snapshot()
            .pair("en", "fr")
            .unwrap()
            .lookup("e7")
            .unwrap()
            .into_iter()
            .find(|hit| hit.term() == "f7");
        hit.map_or(0.0, |hit| hit.confidence())
    };
    let taken = sureness();
    scratch.update(model, |writer| writer.reject(term("en", "hub"), term("fr", "f7")).unwrap());
    assert!(taken < 0.8 && sureness() > 0.9, "{taken} {}", sureness());
}

#[test]
fn the_gaps_of_homonyms_are_decided_apart() {
    let scratch = Scratch::with_table("id,en,fr,de\n1,bank,banque,\n2,bank,rive,\n3,,,Bank\n");
    scratch.run("align terms.tb --from en --to de --missing --output gaps.csv");
    let sheet = fs::read_to_string(scratch.path("gaps.csv")).unwrap();
    let tail =
        |id| sheet.lines().find_map(|row| row.split_once(&format!(",en,de,{id},"))).unwrap().1;
    let rows = format!(
        "bank,Bank,,accept,,,,,en,de,1,{}\nbank,Bank,,,Ufer,,,,en,de,2,{}",
        tail(1),
        tail(2)
    );
    scratch.write("gaps.csv", format!("{}\n{rows}\n", sheet.lines().next().unwrap()));
    assert!(!scratch.report("add terms.tb gaps.csv").contains("forbids"));
    assert_eq!(approved(&scratch.snapshot().pair("en", "de").unwrap(), "bank"), ["Bank", "Ufer"]);
}
