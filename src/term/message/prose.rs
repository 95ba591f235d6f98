//! The words of a message that its translator chose.

use super::{branches, code, markup, shortcut};

/// The prose of a message and of its translation, once for each ICU branch of the translation.
///
/// An ellipsis takes the place of each placeholder and of code, so that the words on its two sides
/// make no phrase.
pub(crate) fn prose_of_branches(pair: [&str; 2]) -> Vec<[String; 2]> {
    match branches::paired(pair) {
        Some(branches) => branches.iter().map(|[a, b]| stripped([a, b])).collect(),
        None => vec![stripped(pair)],
    }
}

/// The prose of a message and of its translation, in the first of their branches.
pub(crate) fn prose(pair: [&str; 2]) -> [String; 2] {
    prose_of_branches(pair).into_iter().next().unwrap_or_default()
}

fn stripped(pair: [&str; 2]) -> [String; 2] {
    let [a, b] = code::removed(pair);
    let [a, b] = markup::removed([&a, &b]);
    [shortcut::removed(&a, &b), shortcut::removed(&b, &a)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_placeholders_and_code_go_and_words_stay() {
        for (text, translation, expected) in [
            ("&Open", "Ö&ffnen", "Open"),
            ("Save _As", "Speichern _unter", "Save As"),
            ("E_xit", "_Beenden", "Exit"),
            ("Pre~view", "Vorschau", "Preview"),
            ("開く(_O)...", "_Open...", "開く..."),
            ("R&D", "F&E", "R&D"),
            ("cut & paste", "", "cut & paste"),
            ("~5% of it", "", "~5% of it"),
            ("Copy %1$s to {name}, %L2 and {n, number}", "", "Copy … to …, … and …"),
            ("{ -product-name } $t(room) %#@guests@ %<PRIu64> {{user}}", "", "… … … … …"),
            ("%{user} %<user>s %(user)s ${user} $USER$ %user", "", "… … … … … …"),
            ("Open the %sinvoice%s", "%sBeleg%s öffnen", "Open the …invoice…"),
            ("{{PLURAL:$1|one file|files}}", "", "…one file|files}}"),
            ("Up to %size", "Bis zu %size", "Up to …"),
            ("Done.\\ninvoice sent", "Fertig.\\nGesendet", "Done. invoice sent"),
            ("`user` <code>user</code> :class:`list` ``a b``", "", "… … … …"),
            ("`user' or `group'", "", "`user' or `group'"),
            ("set file_name or --max-size", "file_name oder --max-size", "set … or …"),
            ("read/write", "lesen/schreiben", "read/write"),
            ("<no file> <Enter>", "<keine Datei> <Enter>", "<no file>  "),
            ("<0>Open</0> a <b>f</b>ile", "", " Open  a file"),
        ] {
            assert_eq!(prose([text, translation])[0], expected);
        }
    }

    #[test]
    fn each_branch_of_a_translation_meets_the_same_branch_of_its_source() {
        let source =
            "{who, select, male {He} other {They}} sent {n, plural, one {# file} other {# files}}";
        let target = "{n, plural, one {# plik} few {# pliki} other {# plików}}";
        assert_eq!(
            prose_of_branches([source, target]),
            [
                ["They sent … file", "… plik"],
                ["They sent … files", "… pliki"],
                ["They sent … files", "… plików"]
            ]
        );
        let deep = "{n, plural, other {".repeat(3000);
        assert_eq!(prose_of_branches([&deep, "x"]).len(), 1);
    }
}
