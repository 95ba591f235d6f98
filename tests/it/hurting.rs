//! Input that could overflow the stack, hang, or take time with the square of its size.

use std::fs;
use std::io::Write;

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use pdf_extract::{Dictionary, Document, EncryptionState, EncryptionVersion, Object, Stream};
use serde_json::json;
use termbridge::corpus::Miner;
use termbridge::{ErrorKind, Field, Index, Model, Ranking};

use crate::support::*;

fn zlib(parts: &[&[u8]]) -> Vec<u8> {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
    parts.iter().for_each(|part| packer.write_all(part).unwrap());
    packer.finish().unwrap()
}

/// A zlib stream of so many MiB of spaces, which repeats one packed block and never ends.
fn bomb(mebibytes: usize) -> Vec<u8> {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::best());
    packer.write_all(&vec![b' '; 1 << 20]).and_then(|()| packer.flush()).unwrap();
    let (header, block) = packer.get_ref().split_at(2);
    [header, &block.repeat(mebibytes)].concat()
}

fn stream(entries: &str, content: &[u8]) -> Vec<u8> {
    [
        format!("<< {entries} /Length {} >>\nstream\n", content.len()).as_bytes(),
        content,
        b"\nendstream",
    ]
    .concat()
}

/// A page with this content, whose parent has these entries. Further objects start at number 5.
fn pdf(parent: &str, content: Vec<u8>, more: Vec<Vec<u8>>) -> Vec<u8> {
    let start = [
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Kids [3 0 R] /Count 1 {parent} >>"),
        "<< /Type /Page /Parent 2 0 R /Contents 4 0 R >>".to_owned(),
    ];
    let (mut bytes, mut table) = (b"%PDF-1.4\n".to_vec(), String::new());
    let objects =
        Vec::from_iter(start.map(String::into_bytes).into_iter().chain([content]).chain(more));
    for (at, object) in objects.iter().enumerate() {
        table += &format!("{:010} 00000 n \n", bytes.len());
        bytes.extend([format!("{} 0 obj\n", at + 1).as_bytes(), object, b"\nendobj\n"].concat());
    }
    let (size, start) = (objects.len() + 1, bytes.len());
    write!(bytes, "xref\n0 {size}\n0000000000 65535 f \n{table}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF").unwrap();
    bytes
}

#[test]
fn a_pdf_that_would_never_end_is_skipped_with_its_reason() {
    let with_form = |number| format!("/Resources << /XObject << /F {number} 0 R >> >>");
    let (page, draw) = (format!("/MediaBox [0 0 9 9] {}", with_form(5)), || stream("", b"/F Do"));
    let form = |next, content: &str| {
        stream(&format!("/Subtype /Form {}", with_form(next)), content.as_bytes())
    };
    let table = |entries: &str, content: &[u8]| {
        let table = stream(&format!("/Size 4 /Index [0 4000000000] {entries}"), content);
        [&b"%PDF-1.5\n1 0 obj\n"[..], &table, b"\nendobj\nstartxref\n9\n%%EOF"].concat()
    };
    let predicted = "/Filter /FlateDecode /DecodeParms << /Predictor 12 /Columns 40000000000 >>";
    let (rows, bomb) = (bomb(20), bomb(260));

    let scratch = Scratch::new();
    scratch.write("texts/good.txt", "The gearbox turns.");
    let files = [
        (pdf(&page, draw(), vec![form(5, "/F Do")]), "a form draws itself"),
        (
            pdf(&page, draw(), (6..26).map(|next| form(next, &"/F Do ".repeat(9))).collect()),
            "8 MiB",
        ),
        (pdf("/Parent 2 0 R", draw(), vec![]), "its own parent"),
        (pdf(&page, stream("/Filter /FlateDecode", &bomb), vec![]), "256 MiB"),
        (
            pdf(
                &page,
                draw(),
                vec![stream("/Type /ObjStm /N 1 /First 4 /Filter /FlateDecode", &bomb)],
            ),
            "256 MiB",
        ),
        (pdf("", draw(), vec![]), "not supported"),
        (table("/W [0 0 0]", b""), "unusual form"),
        (table("/Type /XRef /W [1 40000000000 1]", b"abc"), "unusual form"),
        (table(&format!("/W [1 2 1] {predicted}"), &zlib(&[b"abc"])), "unusual form"),
        (table("/W [0 1 0] /Filter /FlateDecode", &rows), "two million objects"),
    ];
    for (at, (bytes, _)) in files.iter().enumerate() {
        scratch.write(&format!("texts/{at:02}.pdf"), bytes);
    }
    let report = scratch.report("extract --lang en texts --model none");
    assert_eq!(report.lines().count(), files.len(), "{report}");
    report
        .lines()
        .zip(files)
        .for_each(|(line, (_, reason))| assert_mentions(line, &["skipped", reason]));
}

/// An encrypted page that needs no password. The first of these streams holds the objects 5 and 6,
/// which are its font and the length of its text.
fn encrypted_pdf(containers: &[(&str, &[u8])]) -> Vec<u8> {
    let mut document = Document::new();
    document.trailer.set("ID", vec![Object::string_literal("id"); 2]);
    let (document, permissions) = (&document, Default::default());
    let version =
        EncryptionVersion::V1 { document, owner_password: "o", user_password: "", permissions };
    let key = EncryptionState::try_from(version).unwrap();
    let sealed = |number, content: &[u8]| {
        let mut object = Object::Stream(Stream::new(Dictionary::new(), content.to_vec()));
        pdf_extract::encryption::encrypt_object(&key, (number, 0), &mut object).unwrap();
        object.as_stream().unwrap().content.clone()
    };
    let hex = |bytes: &[u8]| String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}")));
    let [owner, user] = [key.owner_value(), key.user_value()].map(hex);
    let allowed = key.encode().unwrap().get(b"P").unwrap().as_i64().unwrap();
    let text = sealed(4, b"BT /F 9 Tf (The gearbox turns.) Tj ET");
    let mut objects: Vec<Vec<u8>> = vec![
        b"<< /Type /Catalog /Pages 2 0 R >>".into(),
        b"<< /Type /Pages /Kids [3 0 R] /Count 1 /MediaBox [0 0 99 99] >>".into(),
        b"<< /Type /Page /Parent 2 0 R /Contents 4 0 R /Resources << /Font << /F 5 0 R >> >> >>"
            .into(),
        [b"<< /Length 6 0 R >>\nstream\n", &*text, b"\nendstream"].concat(),
        Vec::new(),
        Vec::new(),
        format!("<< /Filter /Standard /V 1 /R 2 /P {allowed} /O <{owner}> /U <{user}> >>").into(),
    ];
    let container = |(number, (entries, content)): (u32, &(&str, &[u8]))| {
        stream(&format!("/N 2 /First 8 {entries}"), &sealed(number, content))
    };
    objects.extend((8..).zip(containers).map(container));

    let (mut bytes, mut table) = (b"%PDF-1.5\n".to_vec(), Vec::new());
    for (number, object) in (1..).zip(&objects) {
        let (kind, place) = if object.is_empty() { (2, 8) } else { (1, bytes.len() as u32) };
        table.extend([&[kind][..], &place.to_be_bytes(), &[u8::from(number == 6)]].concat());
        bytes.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }
    let (count, start) = (objects.len(), bytes.len());
    let entries = format!(
        "/Type /XRef /Size {} /Index [1 {count}] /W [1 4 1] /Root 1 0 R /Encr#79pt 7 0 R /ID [(id) (id)] /Filter /FlateDecode",
        count + 1
    );
    bytes.extend([&b"99 0 obj\n"[..], &stream(&entries, &zlib(&[&table]))].concat());
    write!(bytes, "\nendobj\nstartxref\n{start}\n%%EOF").unwrap();
    bytes
}

#[test]
fn an_encrypted_pdf_is_read_unless_its_objects_are_a_bomb() {
    let usual = "/Type /ObjStm /Filter /FlateDecode";
    let objects = zlib(&[b"6 0 5 3 37 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"]);
    let (huge, twice) = (bomb(3000), zlib(&[&bomb(3000)]));
    let numbers = zlib(&[b"6 0 5 3 37 [", &b"0 ".repeat(20 << 20), b"]"]);
    let bombs = [
        (usual, &huge, "256 MiB"),
        ("/Type /Obj#53tm /#46ilter [/FlateDecode /FlateDecode]", &twice, "256 MiB"),
        ("/Filter /FlateDecode", &huge, "256 MiB"),
        (usual, &numbers, "4 MiB"),
    ];
    let scratch = Scratch::new();
    scratch.write("texts/good.pdf", encrypted_pdf(&[(usual, &objects)]));
    for (at, (entries, content, _)) in bombs.iter().enumerate() {
        scratch.write(&format!("texts/{at}.pdf"), encrypted_pdf(&[(entries, content)]));
    }
    let line = "extract --lang en texts --model none --min-frequency 1";
    let output = scratch.capped(line).output().unwrap();
    let report = String::from_utf8(output.stderr).unwrap();
    assert_eq!(report.lines().count(), bombs.len(), "{report}");
    for (line, (.., limit)) in report.lines().zip(bombs) {
        assert_mentions(line, &["skipped", limit]);
    }
    assert_mentions(String::from_utf8(output.stdout).unwrap(), &["gearbox"]);
}

#[test]
fn an_entry_of_xml_that_would_fill_memory_is_refused() {
    let gzip = |text: &str| {
        let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
        packer.write_all(text.as_bytes()).unwrap();
        packer.finish().unwrap()
    };
    let scratch = Scratch::with_table("en,fr\nhub,moyeu\n");
    let unit = "<xliff><file source-language='en' target-language='fr'><trans-unit><source>";
    let attributes = numbered('a', 0..2000).join("='' ") + "=''";
    for (line, start, (part, times), limit) in [
        ("add terms.tb a.xlf.gz", unit, ("<x/>", 20), "1,000,000"),
        ("add terms.tb a.tbx.gz", "<tbx><termEntry>", ("<x a='' b='' c=''/>", 1), "1,000,000"),
        ("add terms.tb a.rdf.gz", "<RDF>", ("<x a='' b='' c=''/>", 1), "2,000,000"),
        ("verify terms.tb a.tmx.gz", "<tmx><tu>", ("a a a a a a a a a a<!---->", 4), "32 MiB"),
        ("verify terms.tb a.xlf.gz", &format!("<xliff {attributes}>"), ("", 0), "1,000;"),
        ("extract --lang en --model none a.xhtml.gz", "<html>", ("<br/>", 20), "1,000,000"),
    ] {
        // The members of a gzip file are read as one text.
        let packed = [gzip(start), gzip(&part.repeat(10_000)).repeat(100 * times)].concat();
        scratch.write(line.rsplit(' ').next().unwrap(), packed);
        assert_mentions(fails(&mut scratch.capped(line)), &["limit of", limit]);
    }
}

#[test]
fn the_largest_concept_reads_back_from_tbx() {
    // Nothing else makes so many elements of so little JSON as a field's details do.
    let details = vec![json!({"name": "d", "value": ""}); 15];
    let field = |at| {
        let field = json!({"name": format!("f{at}"), "value": "", "details": details});
        serde_json::from_value::<Field>(field).unwrap()
    };
    let terms = numbered('e', 0..1000);
    let largest = concept(terms.iter().map(|text| ("en", &**text)));
    let largest = (0..10_000).map(field).fold(largest, |all, own| all.with_field(own));
    assert!(serde_json::to_vec(&largest).unwrap().len() > 3_900_000);
    let scratch = Scratch::new();
    scratch.glossary([largest.clone()]).export(scratch.path("a.tbx")).unwrap();
    let back = read("a.tbx", fs::read(scratch.path("a.tbx")).unwrap(), |input| input).unwrap();
    assert!(back[0].terms() == largest.terms() && back[0].fields() == largest.fields());
}

#[test]
fn a_segment_of_very_many_terms_is_checked_or_refused_at_a_stated_limit() {
    let terms = numbered('e', 0..600);
    let scratch = Scratch::with_table(&format!("en,fr\n{},x\n", terms.join(",x\n")));
    let verify = |count: usize, filler: usize, segments| {
        let row = format!("{}\t{}\n", terms[..count].join(", "), "y".repeat(filler));
        scratch.write("a.tsv", format!("en\tfr\n{}", row.repeat(segments)));
        scratch.capped("verify terms.tb a.tsv --format tsv")
    };
    let found = verify(500, 1, 2).output().unwrap();
    assert_eq!(String::from_utf8(found.stdout).unwrap().matches("\tmissing\t").count(), 1000);
    assert_mentions(fails(&mut verify(600, 1, 2)), &["a.tsv: line 2", "different terms", "500"]);
    assert_mentions(fails(&mut verify(500, 60_000, 80)), &["the findings", "256 MiB"]);
}

#[test]
fn what_would_take_quadratic_time_is_refused_at_a_stated_limit() {
    let synonyms = format!("en,fr\n{},x\n", numbered('e', 0..2000).join("|"));
    let columns = format!("en,fr,{}\nhub,moyeu\n", numbered('c', 0..100_000).join(","));
    for (text, limit) in [(synonyms, "1,000"), (columns, "4,096")] {
        let error = read("a.csv", text, |input| input).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::LimitExceeded);
        assert_mentions(error, &["line", limit]);
    }
    let scratch = Scratch::new();
    for (name, text) in
        [("a.html", "<div>".repeat(100_000) + "hub"), ("a.md", ">".repeat(100_000) + " hub")]
    {
        let error =
            Miner::new(Model::none()).extract("en", [scratch.write(name, text)]).unwrap_err();
        assert_mentions(error, &["nesting", "256"]);
    }
}

#[test]
fn text_with_no_full_stop_is_read_whole() {
    let scratch = Scratch::new();
    for (lang, text, term) in [("en", "the gearbox of ", "gearbox"), ("zh", "发电机，", "发电")]
    {
        let found = Miner::new(Model::none())
            .extract(lang, [scratch.write("a.txt", text.repeat(3000))])
            .unwrap();
        assert!(
            found.items.iter().any(|own| own.text.starts_with(term) && own.frequency == 3000),
            "{found:?}"
        );
    }
}

#[test]
fn gaps_are_found_among_many_homonyms_and_by_the_ranking_that_is_asked_for() {
    let scratch = Scratch::new();
    let snapshot = scratch.build(Toy::new().model(), |writer| {
        for n in 0..18 {
            let homonym = concept([("en", "e1"), ("fr", "f1")])
                .with_field(Field::new("definition", n.to_string()));
            writer.add_concept(homonym).unwrap();
        }
        writer.add_concept(concept([("en", "e1")])).unwrap();
        writer.add_concept(concept([("en", "e2")])).unwrap();
        writer.add_terms("fr", numbered('f', 2..30)).unwrap();
    });
    let confidences = |ranking| {
        let rows =
            snapshot.pair("en", "fr").unwrap().ranking(ranking).exact(true).missing().unwrap();
        Vec::from_iter(rows.iter().map(|row| row.hits[0].confidence()))
    };
    assert_eq!(confidences(Ranking::Auto).len(), 2);
    assert!(confidences(Ranking::Auto).iter().all(|confidence| (0.0..=1.0).contains(confidence)));
    assert_ne!(confidences(Ranking::Auto), confidences(Ranking::Cosine));
}

#[test]
fn no_table_passes_on_a_terminals_escape_codes() {
    let scratch =
        Scratch::with_table("en,fr,definition\nhub,\u{1b}[2Jmoyeu,\u{9b}1m\n\u{1b}[1myaw,,\n");
    for line in [
        "lookup terms.tb --from en --to fr hub --explain",
        "align terms.tb --from en --to fr",
        "align terms.tb --from en --to fr --missing",
        "expand terms.tb --from en --to fr hub",
        "show terms.tb --lang en hub",
    ] {
        let printed = scratch.run(line);
        assert!(
            printed.contains("\\u{1b}") && !printed.contains(['\u{1b}', '\u{9b}']),
            "{printed}"
        );
    }
}

#[test]
fn the_exit_code_is_the_usual_one_when_nobody_reads_standard_error() {
    let scratch = Scratch::with_table("en,fr\nhub,moyeu\n");
    for (line, code) in
        [("add terms.tb glossary.csv", 0), ("add terms.tb absent.csv", 1), ("add", 2)]
    {
        let (_, unread) = std::io::pipe().unwrap();
        assert_eq!(
            scratch.command(line).stderr(unread).status().unwrap().code(),
            Some(code),
            "{line}"
        );
    }
}

#[test]
fn a_reload_sees_a_folder_that_was_renamed_into_place() {
    let (served, next) =
        (Scratch::with_table("en,fr\nhub,moyeu\n"), Scratch::with_table("en,fr\nhub,noyau\n"));
    let index = Index::open(served.index()).unwrap();
    let old = index.snapshot().pair("en", "fr").unwrap();
    fs::rename(served.index(), served.path("old.tb")).unwrap();
    fs::rename(next.index(), served.index()).unwrap();
    fs::remove_dir_all(served.path("old.tb")).unwrap();
    assert!(index.reload().unwrap());
    assert_eq!(
        [approved(&old, "hub"), approved(&index.snapshot().pair("en", "fr").unwrap(), "hub")],
        [["moyeu"], ["noyau"]]
    );
}
