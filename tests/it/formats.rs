//! Each format's own way of saying things.

use crate::support::samples::*;
use crate::support::*;

#[track_caller]
fn outlined(name: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    let (plain, packed) = (read(name, &bytes, |input| input).unwrap(), gzipped(bytes.as_ref()));
    assert_eq!(read(&format!("{name}.gz"), packed, |input| input).unwrap(), plain);
    outline(&plain)
}

#[test]
fn tbx_reads_alike_in_both_versions_and_styles_with_the_text_around_markup() {
    let expected = [
        "c1: en-US rotor hub!preferred, en-US boss!forbidden [administrativeStatus=notRecommended], \
        fr moyeu [partOfSpeech=noun] / subjectField=wind / definition@en-US=Holds the blades & turns.(source=IEC)",
    ];
    assert_eq!(outlined("a.tbx", TBX_2), expected);
    assert_eq!(outlined("a.xml", TBX_3_DCT), expected);
    assert_eq!(outlined("a", TBX_2.replace('\n', "\r\n")), expected);
}

#[test]
fn multiterm_keeps_nested_fields() {
    let expected =
        ["7: en-GB yaw!preferred, fr lacet / origination=import(date=2025-01-02T03:04:05) \
        / Definition@fr=Voir girouette.(Origine=CEI)"];
    assert_eq!(outlined("a.xml", utf16(MULTITERM)), expected);
    assert_eq!(outlined("saved-again.xml", MULTITERM), expected);
}

#[test]
fn tmx_in_utf_16_gives_segments_without_their_codes() {
    assert_eq!(
        outlined("a.tmx", utf16(TMX)),
        ["9: en pitch angle, fr-CA angle de calage / note=checked"]
    );
}

#[test]
fn an_unfinished_translation_is_not_approved() {
    let expected =
        ["a: en gust, fr rafale / note=weather", "b: en wake / draft translation@fr=réveil"];
    assert_eq!(outlined("a.xlf", XLIFF_1), expected);
    assert_eq!(outlined("a.xlf", XLIFF_2), expected);
    assert_eq!(
        outlined("a.po", PO.chars().map(|c| c as u8).collect::<Vec<u8>>()),
        [
            "en blade, fr-FR pale d'\"hélice\" / msgctxt=part / msgid_plural=blades / msgstr[1]=pales / note=of a rotor",
            "en wake / draft translation@fr-FR=réveil"
        ]
    );
}

#[test]
fn skos_labels_are_statuses() {
    let expected = [
        "http://example.org/hub: en hub!preferred, en hubb!forbidden, fr moyeu!admitted / broader=http://example.org/rotor",
    ];
    assert_eq!(outlined("a.ttl", TURTLE), expected);
    assert_eq!(outlined("a.rdf", utf16(RDF_XML)), expected);
    let triple = "<urn:x:1> <http://www.w3.org/2004/02/skos/core#prefLabel> \"hub\"@en .\n";
    assert_eq!(outlined("a.nt", triple), ["urn:x:1: en hub!preferred"]);
}

#[test]
fn json_lines_may_be_written_by_hand() {
    assert_eq!(
        outlined("a.jsonl", JSONL),
        ["1: en hub!preferred / domain=wind", "y: en yaw, en yawing, fr lacet / year=2025"]
    );
}

#[test]
fn an_omegat_glossary_has_no_quoting_and_needs_its_languages() {
    assert_mentions(
        advice(read("a.txt", OMEGAT, |input| input).unwrap_err()),
        &["line 2", "Languages"],
    );
    let told = read("a.txt", OMEGAT, |input| input.languages(["en", "fr"])).unwrap();
    assert_eq!(
        outline(&told),
        ["en \"tip\" speed, fr vitesse / comment=in m/s", "en yaw, fr lacet"]
    );
}

#[test]
fn a_workbook_gives_its_cells_as_they_are_shown() {
    assert_eq!(
        outlined("a.ods", zipped("content.xml", ODS.as_bytes())),
        ["en 007, fr 007", "en wind farm"]
    );
    let sheets = [
        ("Read me", "Ask before editing"),
        ("Terms", "Wind terms\n\nEnglish|French\n007|1.10\nNA|=SUM(A1)"),
    ];
    assert_eq!(outlined("a.xlsx", xlsx(&sheets)), ["en 007, fr 1.10", "en NA, fr =SUM(A1)"]);
}

#[test]
fn sheets_of_one_language_are_joined_by_id_or_else_by_row() {
    let by_id = [
        ("EN", "ID|Term|Synonym\n1|hub|boss\n2|yaw"),
        ("French", "ID|Term|Definition\n2|lacet|Rotation\n1|moyeu"),
    ];
    assert_eq!(
        outlined("a.xlsx", xlsx(&by_id)),
        ["1: en hub, en boss, fr moyeu", "2: en yaw, fr lacet / Definition@fr=Rotation"]
    );
    let by_row = [("en", "Term\nhub\nyaw"), ("fr", "Term\n\nlacet")];
    assert_eq!(outlined("a.xlsx", xlsx(&by_row)), ["en hub", "en yaw, fr lacet"]);
    let uneven =
        read("a.xlsx", xlsx(&[("en", "Term\nhub\nyaw"), ("fr", "Term\nlacet")]), |input| input);
    assert_mentions(uneven.unwrap_err(), &["sheet fr", "id column"]);
}

#[test]
fn a_repeated_id_loses_neither_concept() {
    let twice = XLIFF_1.replace("id=\"b\"", "id=\"a\"");
    assert_eq!(outlined("a.xlf", twice).len(), 2);
}

#[test]
fn a_fault_late_in_a_file_is_named_by_line_and_changes_nothing() {
    let scratch = Scratch::new();
    scratch.glossary([concept([("en", "hub")])]);
    let files = scratch.list("terms.tb");
    for (name, text, line) in [
        ("a.tbx", TBX_2.replace("</body>", "</bod>"), "line 20"),
        ("a.tmx", TMX.replace("</body></tmx>", ""), "line 5"),
        ("a.ttl", format!("{TURTLE}oops"), "line 6"),
        ("a.po", format!("{}oops", PO.replace("ISO-8859-1", "UTF-8")), "line 20"),
        ("a.jsonl", format!("{JSONL}{{"), "line 4"),
    ] {
        scratch.write(name, text);
        assert_mentions(scratch.refuse(&format!("add terms.tb {name}")), &[name, line]);
    }
    assert_eq!(scratch.list("terms.tb"), files);
}
