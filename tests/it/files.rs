//! Tables and lists as people save them.

use termbridge::{Concept, ErrorKind, Input, Model, Result, Role};

use crate::support::*;

fn csv(text: impl AsRef<[u8]>) -> Result<Vec<Concept>> {
    read("terms.csv", text, |input| input)
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = csv("en,fr\nhub,moyeu\n\"blade, tip\",bout de pale é\n").unwrap();
    assert_eq!(
        clean[1],
        concept([("en", "blade, tip"), ("fr", "bout de pale é")]).with_source("test")
    );
    let tabbed = "en\tfr\r\nhub\tmoyeu\r\nblade, tip\tbout de pale é\r\n";
    let unicode_text = utf16(tabbed);
    for variant in [
        "\u{feff}EN;FR\r\nhub;moyeu\r\nblade, tip;bout de pale é".as_bytes(),
        "Wind terms, 2025;\n;\n\nEnglish;Français\n\nhub;moyeu\n;\nblade, tip;bout de pale é\n"
            .as_bytes(),
        "en,fr\r hub , moyeu\r\"blade, tip\",bout de pale é\r".as_bytes(),
        tabbed.as_bytes(),
        &unicode_text,
    ] {
        assert_eq!(csv(variant).unwrap(), clean);
    }
}

#[test]
fn languages_and_fields_are_told_apart() {
    let read = csv("id,EN,en-GB,Français,note,definition\n7,truck,lorry,camion,Common,A vehicle.");
    let concept = &read.unwrap()[0];
    let languages: Vec<&str> = concept.terms().iter().map(|term| term.lang().as_str()).collect();
    let roles: Vec<_> = concept.fields().iter().map(|field| field.role()).collect();
    assert_eq!((concept.id(), &languages[..]), (Some("7"), &["en", "en-GB", "fr"][..]));
    assert_eq!(roles, [Some(Role::Note), Some(Role::Definition)]);
}

#[test]
fn an_ambiguous_column_is_named_with_its_flag() {
    let table = "en,id\nwind,angin\n";
    assert_mentions(advice(csv(table).unwrap_err()), &["\"id\"", "lang:id", "line 1"]);
    let told = read("terms.csv", table, |input| input.column("id", "lang:id")).unwrap();
    assert_eq!(told[0].terms()[1], term("id", "angin"));
    assert_eq!(csv("en,no\nwind,vind\n").unwrap()[0].terms()[1], term("no", "vind"));
    assert_eq!(csv("no,en\n1,wind\n").unwrap()[0].id(), Some("1"));
}

#[test]
fn another_encoding_must_be_named() {
    let bytes = b"en,fr\nhub,moyeu\nenergy,\xe9nergie\n";
    assert_mentions(advice(csv(bytes).unwrap_err()), &["terms.csv", "line 3", "Encoding"]);
    let named = read("terms.csv", bytes, |input| input.encoding("windows-1252")).unwrap();
    assert_eq!(named[1].terms()[1].text(), "énergie");
}

#[test]
fn bytes_that_do_not_decode_are_refused_in_any_encoding() {
    let start = "en,fr\nhub,moyeu\nyaw,";
    let half_a_pair = [utf16(start), vec![0x00, 0xd8, b'a', 0]].concat();
    let cut_short = [start.as_bytes(), b"\xc3"].concat();
    let unmarked = utf16(start)[2..].to_vec();
    for (bytes, place) in [
        (half_a_pair, "line 3: the text is not UTF-16LE"),
        (cut_short, "line 3: the text is not UTF-8"),
        (unmarked, "line 1: the text is not UTF-8"),
    ] {
        assert_mentions(advice(csv(bytes).unwrap_err()), &[place, "Encoding"]);
    }
    let named = read("a.csv", b"en,ja\nhub,\x83\x20\n", |input| input.encoding("shift_jis"));
    assert_mentions(advice(named.unwrap_err()), &["line 2", "not Shift_JIS", "Encoding"]);
}

#[test]
fn a_replacement_character_is_text_and_a_byte_order_mark_outranks_the_flag() {
    let text = "\u{feff}en,fr\n\u{fffd}a,é\n";
    for with in [|input: Input| input.encoding("utf-8"), |input: Input| input.encoding("latin1")] {
        assert_eq!(outline(&read("a.csv", text, with).unwrap()), ["en \u{fffd}a, fr é"]);
    }
}

#[test]
fn a_fault_is_named_by_its_line_whatever_ends_the_lines() {
    for end in ["\n", "\r\n", "\r"] {
        for (last, cause) in [("a,b,c", "past the last"), ("a,\"b\nc", "never closed")] {
            for tail in ["", "\n"] {
                let text = format!("en,fr\n\n\"two\nlines\",x\n{last}{tail}").replace('\n', end);
                assert_mentions(csv(text).unwrap_err(), &["line 5:", cause]);
            }
        }
    }
}

#[test]
fn cells_stay_text() {
    let cells = ["NA", "null", "1.10", "007", "TRUE", "=SUM(A1)", "<b>", "a\tb", "a\nb"];
    let rows: String = cells.iter().map(|cell| format!("\"{cell}\",x\n")).collect();
    let read = csv(format!("en,fr\n{rows}")).unwrap();
    assert_eq!(read.iter().map(|concept| concept.terms()[0].text()).collect::<Vec<_>>(), cells);
}

#[test]
fn a_table_without_a_header_takes_its_languages_from_a_flag() {
    assert_mentions(advice(csv("hub,moyeu\n").unwrap_err()), &["Languages"]);
    let told = read("terms.csv", "hub,moyeu\n", |input| input.languages(["en", "fr"])).unwrap();
    assert_eq!(told[0].terms(), [term("en", "hub"), term("fr", "moyeu")]);
}

#[test]
fn a_term_list_has_no_quoting_and_uses_its_first_cell() {
    let scratch = Scratch::new();
    let list = scratch.write("fr.txt", "\u{feff}\"pale\t12\r\n\r\n moyeu \r\nmoyeu\r\n");
    let snapshot = scratch.build(Model::none(), |writer| {
        writer.import_terms("fr", list).unwrap();
    });
    assert_eq!(snapshot.term_counts().map(|(_, count)| count).collect::<Vec<_>>(), [2]);
    assert_eq!(texts(&snapshot.pair("en", "fr").unwrap().lookup("pale").unwrap()), ["\"pale"]);
}

#[test]
fn limits_are_refused_by_name() {
    for (length, limit) in [(2001, "term length"), ((16 << 20) + 1, "line length")] {
        let error = csv(format!("en,fr\n{},x\n", "a".repeat(length))).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::LimitExceeded);
        assert_mentions(error, &["line 2", limit]);
    }
    assert!(csv(format!("en,fr\n{},x\n", "a".repeat(2000))).is_ok());
}

#[test]
fn every_layout_of_a_table_gives_the_same_concepts() {
    for table in [
        "id,en,en synonym,fr\n1,hub,boss,moyeu\n2,yaw,,lacet\n",
        "id,en,fr\n1,hub,moyeu\n1,boss,moyeu\n2,yaw,lacet\n",
        "Concept ID,Language,Term\n1,English,hub\n,French,moyeu\n2,en,yaw\n2,fr,lacet\n1,EN,boss\n",
        "id,sourceLang,targetLang,source,target\n1,en,fr,hub,moyeu\n1,en,fr,boss,moyeu\n2,en,fr,yaw,lacet\n",
    ] {
        assert_eq!(
            outline(&csv(table).unwrap()),
            ["1: en hub, en boss, fr moyeu", "2: en yaw, fr lacet"],
            "{table}"
        );
    }
}

#[test]
fn columns_that_name_no_language_take_theirs_from_a_flag() {
    for table in
        ["Source,Target\nhub,moyeu\n", "Term,French\nhub,moyeu\n", "term,translation\nhub,moyeu\n"]
    {
        assert_mentions(advice(csv(table).unwrap_err()), &["line 1", "Languages"]);
        let told = read("terms.csv", table, |input| input.languages(["en", "fr"]));
        assert_eq!(outline(&told.unwrap()), ["en hub, fr moyeu"]);
    }
    assert_eq!(
        outline(&csv("en,fr,source\nhub,moyeu,IEC\n").unwrap()),
        ["en hub, fr moyeu / source=IEC"]
    );
    assert_mentions(advice(csv("term,language\nhub,en\nmoyeu,fr\n").unwrap_err()), &["Column"]);
}

#[test]
fn a_termbases_own_statuses_are_reported_until_they_are_mapped() {
    let scratch = Scratch::new();
    scratch.write("t.csv", "en,status,fr,forbidden\nhub,HOUSE,moyeu,no\nboss,Do not use,noyau,x\n");
    let output = scratch.command("build terms.tb t.csv --model none").output().unwrap();
    assert_mentions(String::from_utf8_lossy(&output.stderr), &["line 2", "\"HOUSE\"", "--status"]);
    scratch.run("build terms.tb t.csv --model none --force --status house=preferred");
    assert_eq!(
        outline(&concepts(&scratch.snapshot())),
        [
            "en hub!preferred [status=HOUSE], fr moyeu",
            "en boss!forbidden [status=Do not use], fr noyau!forbidden"
        ]
    );
}
