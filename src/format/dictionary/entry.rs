//! What the entries of dictionaries have beside their words.

/// Takes the synonyms on each side of an entry.
pub(super) type VisitEntry<'a> = &'a mut dyn FnMut([Vec<String>; 2]);

/// The synonyms in a list, without the grammar, labels and glosses in brackets.
pub(super) fn synonyms(list: &str, separators: &[char]) -> Vec<String> {
    let (mut bare, mut depth) = (String::new(), 0usize);
    for c in list.chars() {
        match c {
            '(' | '[' | '{' | '<' => depth += 1,
            ')' | ']' | '}' | '>' => depth = depth.saturating_sub(1),
            _ if depth == 0 => bare.push(c),
            _ => {}
        }
    }
    let tidy = |synonym: &str| {
        // `sth.` and `jdm.` stand for an object, and `/Abk./` is an abbreviation.
        let is_word = |word: &&str| !word.ends_with('.') && !word.starts_with('/');
        let words: Vec<&str> = synonym.split_whitespace().filter(is_word).collect();
        match &words[..] {
            ["to", verb @ ..] if !verb.is_empty() => verb.join(" "),
            _ => words.join(" "),
        }
    };
    bare.split(separators).map(tidy).filter(|synonym| !synonym.is_empty()).collect()
}
