//! Terms from documents.

use serde_json::Value;
use termbridge::corpus::{ExtractedTerm, Miner};
use termbridge::{Model, Status};

use crate::support::samples::zipped;
use crate::support::*;

fn extract_with(
    miner: Miner,
    lang: &str,
    name: &str,
    bytes: impl AsRef<[u8]>,
) -> Vec<ExtractedTerm> {
    let scratch = Scratch::new();
    miner.extract(lang, [scratch.write(name, bytes)]).unwrap().items
}

fn extract(lang: &str, name: &str, bytes: impl AsRef<[u8]>) -> Vec<ExtractedTerm> {
    extract_with(Miner::new(Model::none()), lang, name, bytes)
}

fn names(terms: &[ExtractedTerm]) -> Vec<&str> {
    let mut names: Vec<&str> = terms.iter().map(|term| term.text.as_str()).collect();
    names.sort_unstable();
    names
}

fn variants<'a>(terms: &'a [ExtractedTerm], text: &str) -> Vec<&'a str> {
    let term =
        terms.iter().find(|term| term.text == text).unwrap_or_else(|| panic!("{:?}", names(terms)));
    let mut all: Vec<&str> = term.variants.iter().map(|variant| variant.text.as_str()).collect();
    all.sort_unstable();
    all
}

#[test]
fn variants_are_grouped_under_the_commonest_spelling() {
    let text = "The rotor speed (RS) is low. A rotor speed is set. The rotor speeds are high. \
        The rotor-speed is known. The speed of rotors is low. The RS is high. The speed rotor is not.";
    let terms = extract("en", "a.txt", text);
    assert_eq!(
        variants(&terms, "rotor speed"),
        ["RS", "rotor speed", "rotor speeds", "rotor-speed", "speed of rotors"]
    );
    assert_eq!(variants(&terms, "speed rotor"), ["speed rotor"]);
    let term = terms.iter().find(|term| term.text == "rotor speed").unwrap();
    assert_eq!((term.frequency, &*term.example), (7, "The rotor speed (RS) is low."));
}

#[test]
fn fragments_verbs_and_names_are_no_terms() {
    let text = "The yaw drive motor turns the nacelle. A yaw drive motor holds the nacelle. \
        They were sold in New Zealand by Mr Jones. We followed the Weibull distribution.";
    assert_eq!(
        names(&extract("en", "a.txt", text)),
        ["Weibull distribution", "nacelle", "yaw drive motor"]
    );
    let miner = Miner::new(Model::none());
    assert!(
        names(&extract_with(miner.clone().names(true), "en", "a.txt", text))
            .contains(&"New Zealand")
    );
    assert_eq!(
        names(&extract_with(miner.multi_word(true).min_frequency(2), "en", "a.txt", text)),
        ["yaw drive motor"]
    );
}

#[test]
fn each_language_keeps_its_own_shapes_of_term() {
    for (lang, text, expected) in [
        (
            "fr",
            "Nous mesurons l’angle d’attaque. Il faut que l’angle d’attaque soit ainsi.",
            "angle d’attaque",
        ),
        ("es", "Se mide el ángulo de ataque. Se ajusta el ángulo de ataque.", "ángulo de ataque"),
        (
            "de",
            "Wir messen die kinetische Energie. Er nutzt die kinetische Energie.",
            "kinetische Energie",
        ),
        ("ru", "Мы измеряем для него: угол атаки. Угол атаки может меняться.", "угол атаки"),
        ("zh", "这是风力发电机的。我们的风力发电机在那里。", "风力发电机"),
    ] {
        assert_eq!(extract(lang, "a.txt", text)[0].text, expected);
    }
}

/// A PDF with these lines on each page.
fn pdf(pages: &[&[&str]]) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 4 + 2 * page)).collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Kids[{kids}]/Count {}>>", pages.len()),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>".to_owned(),
    ];
    for lines in pages {
        let text: String = lines.iter().map(|line| format!("({line}) Tj 0 -20 Td ")).collect();
        let stream = format!("BT /F 12 Tf 50 700 Td {text}ET");
        let contents = objects.len() + 2;
        objects.push(format!("<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>/Contents {contents} 0 R>>"));
        objects.push(format!("<</Length {}>>\nstream\n{stream}\nendstream", stream.len()));
    }
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), String::new());
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, file.len());
    format!("{file}xref\n0 {size}\n0000000000 65535 f \n{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF").into()
}

#[test]
fn every_format_gives_its_prose_and_nothing_else() {
    let docx = "<w:document><w:body><w:p><w:r><w:t>The yaw dri</w:t></w:r><w:del><w:r><w:delText>x</w:delText></w:r></w:del>\
        <w:r><w:t>ve is on.</w:t></w:r></w:p><w:p><w:r><w:t>A nacelle is too.</w:t></w:r></w:p></w:body></w:document>";
    let pages: [&[&str]; 2] = [
        &["annual report 1", "The yaw dri-", "ve is on."],
        &["annual report 2", "A nacelle is too.", "It is."],
    ];
    let files: [(&str, Vec<u8>); 8] = [
        ("a.txt", "It is so that there is now the yaw\r\ndrive.\r\n\r\nA na-\r\ncelle is too.".into()),
        ("a.txt", pages.map(|lines| lines.join("\n")).join("\u{c}").into()),
        ("a.md", "---\ntitle: front matter\n---\nThe *yaw* [drive](manual.html) is on.\n\n```\ncargo build\n```\n- nacelle".into()),
        ("a.html", "<nav>site map</nav><p>The <b>yaw</b>&nbsp;drive<script>alert()</script><li>nacelle".into()),
        ("a.xml", "<topic><p>The <term>yaw</term> drive</p><p lang='en'>nacelle</p></topic>".into()),
        ("a.docx", zipped("word/document.xml", docx.as_bytes())),
        ("a.pdf", pdf(&pages)),
        ("a.po", "msgid \"The yaw drive\"\nmsgstr \"Le moteur\"\n\nmsgid \"A nacelle\"\nmsgstr \"\"\n".into()),
    ];
    for (name, bytes) in files {
        assert_eq!(names(&extract("en", name, bytes)), ["nacelle", "yaw drive"], "{name}");
    }
}

#[test]
fn a_hyphen_at_a_line_end_stays_in_a_word_that_has_one() {
    let terms = extract("en", "a.txt", "The soft-starter is on. So is the soft-\nstarter.");
    assert_eq!((names(&terms), terms[0].frequency), (vec!["soft-starter"], 2));
}

#[test]
fn skipped_files_are_listed_and_reading_nothing_is_an_error() {
    let scratch = Scratch::new();
    scratch.write("texts/photo.png", [0, 1, 2]);
    scratch.write("texts/scan.pdf", pdf(&[&[]]));
    scratch.write("texts/broken.docx", "not an archive");
    let line = "extract --lang en texts --model none --format tsv";
    assert_mentions(
        scratch.refuse(line),
        &["no text", "photo.png", "no text layer", "broken.docx"],
    );

    scratch.write("texts/deep/a.txt", "The nacelle is there.");
    let output = scratch.command(line).output().unwrap();
    assert!(output.stdout.starts_with(b"nacelle\t"));
    assert_eq!(String::from_utf8(output.stderr).unwrap().matches("skipped").count(), 3);

    scratch.write("texts/old.txt", b"one\ncaf\xe9");
    assert_mentions(scratch.refuse(line), &["old.txt", "line 2", "--encoding"]);
}

#[test]
fn a_termbase_marks_its_terms_and_bars_the_forbidden() {
    let scratch = Scratch::new();
    let forbidden = term("en", "windmill").with_status(Status::Forbidden);
    scratch.glossary([concept([("en", "wind turbine")]).with_term(forbidden)]);
    scratch.write("a.txt", "The windmills are there. The wind turbines are too. So are the wind turbines. A nacelle is.");
    let output = scratch.run("extract --lang en a.txt --index terms.tb --format jsonl");
    let mut found: Vec<String> = output
        .lines()
        .map(|line| line.parse::<Value>().unwrap())
        .map(|term| format!("{} {}", term["term"], term["approved"]))
        .collect();
    found.sort();
    assert_eq!(found, ["\"nacelle\" false", "\"wind turbines\" true"]);
}

#[test]
fn arbitrary_text_never_panics() {
    let mut rng = fastrand::Rng::with_seed(7);
    let pieces = [
        "of", "the", "l'", "de", "İ", "风", "-\n", "\u{ad}", "(AB)", "a b", "é", "\u{301}", " ",
        " ", "\n", ".", "ß", "ǅ", "\u{c}", "<p>", "7",
    ];
    let mut found = 0;
    for round in 0..300 {
        let text: String = (0..40).map(|_| rng.choice(pieces).unwrap()).collect();
        let (lang, name) =
            (["en", "fr", "de", "zh", "tr"][round % 5], ["a.txt", "a.md", "a.html"][round % 3]);
        let terms = extract(lang, name, format!("rotor {text}"));
        assert!(
            terms.iter().all(|term| !term.text.trim().is_empty() && term.score > 0.0),
            "{text}"
        );
        found += terms.len();
    }
    assert!(found > 300, "{found}");
}
