//! Input that once overflowed the stack, hung, or took time with the square of its size.

use std::fs;
use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use termbridge::corpus::Miner;
use termbridge::{ErrorKind, Index, Model, Ranking};

use crate::support::*;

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
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
    (0..260).for_each(|_| packer.write_all(&[b' '; 1 << 20]).unwrap());
    let bomb = packer.finish().unwrap();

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
    ];
    for (at, (bytes, _)) in files.iter().enumerate() {
        scratch.write(&format!("texts/{at}.pdf"), bytes);
    }
    let report = scratch.report("extract --lang en texts --model none");
    assert_eq!(report.lines().count(), files.len(), "{report}");
    report
        .lines()
        .zip(files)
        .for_each(|(line, (_, reason))| assert_mentions(line, &["skipped", reason]));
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
                .with_field(termbridge::Field::new("definition", n.to_string()));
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
