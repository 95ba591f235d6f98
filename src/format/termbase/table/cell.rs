//! Several terms in one cell.

use crate::term::key;

/// The letters that two forms of one word must share, and the most that each may have after those.
const SHARED: usize = 3;
const LONGEST_ENDING: usize = 4;

/// The terms of a cell. A sign at either end or in brackets, as in `|x|` or `P(A|B)`, parts nothing.
pub(super) fn terms(cell: &str) -> Vec<String> {
    if !cell.contains(['|', '/']) {
        return vec![cell.to_owned()];
    }
    let is_no_term = |part: &String| {
        key::is_blank(part)
            || part.matches(['(', '[', '{']).count() != part.matches([')', ']', '}']).count()
    };
    let parts: Vec<String> =
        cell.replace("\\|", "\0").split('|').map(|part| part.replace('\0', "|")).collect();
    let parts = if parts.iter().any(is_no_term) { vec![parts.join("|")] } else { parts };
    let split = |part: String| match (two_forms(&part, "/"), two_forms(&part, "\\/")) {
        (Some(forms), _) => forms.map(str::to_owned).into(),
        (_, Some(_)) => vec![part.replace("\\/", "/")],
        _ => vec![part],
    };
    parts.into_iter().flat_map(split).collect()
}

/// A term as a cell that reads back as that one term.
pub(super) fn escaped(term: &str) -> String {
    let term = term.replace('|', "\\|");
    if two_forms(&term, "/").is_some() { term.replace('/', "\\/") } else { term }
}

/// The two sides of a slash, if they differ only in their words' endings, as `Kunde / Kundin` do.
fn two_forms<'a>(text: &'a str, slash: &str) -> Option<[&'a str; 2]> {
    let forms = <[&str; 2]>::from(text.split_once(slash)?).map(str::trim);
    let [a, b] = forms.map(|form| key::unaccented(&form.to_lowercase()));
    let are_forms = |(a, b): (&str, &str)| {
        let shared = key::common_prefix(a, b);
        let is_ending = |word: &str| {
            let ending = Vec::from_iter(word.chars().skip(shared));
            ending.len() <= LONGEST_ENDING && ending.into_iter().all(char::is_alphabetic)
        };
        a == b
            || shared >= SHARED.max(a.chars().count().div_ceil(2)) && is_ending(a) && is_ending(b)
    };
    let is_one_term = a != b
        && a.split(' ').count() == b.split(' ').count()
        && forms.iter().all(|form| form.contains(char::is_lowercase))
        && a.split(' ').zip(b.split(' ')).all(are_forms);
    is_one_term.then_some(forms)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_slash_parts_two_forms_of_one_term_and_nothing_else() {
        for [a, b] in [
            ["relecteur", "relectrice"],
            ["Kunde", "Kundin"],
            ["Arzt", "Ärztin"],
            ["auteur", "autrice"],
            ["technischer Leiter", "technische Leiterin"],
        ] {
            for cell in [format!("{a}/{b}"), format!("{a} / {b}")] {
                assert_eq!(super::terms(&cell), [a, b]);
                assert_eq!(super::terms(&super::escaped(&cell)), [cell]);
            }
        }
        let whole = "TCP/IP,km/h,and/or,Input / Output,HTTP/HTTPS,Zeilenanfang/Zeilenende,\
            Datei öffnen/Datei schließen,wlan0/wlan1,a\\/b,import/export,push/pull,start/stop";
        whole.split(',').for_each(|cell| assert_eq!(super::terms(cell), [cell]));
    }
}
