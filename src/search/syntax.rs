//! The little syntax that a query has: `"a phrase"`, `+required` and `-excluded`. All else is text.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sign {
    None,
    Plus,
    Minus,
}

#[derive(Debug, PartialEq)]
pub(super) struct Clause {
    /// Without the sign and the quotes.
    pub range: Range<usize>,
    pub sign: Sign,
    pub is_quoted: bool,
}

/// Adjacent words with no sign are one clause, so that a term can span them.
pub(super) fn clauses(query: &str) -> Vec<Clause> {
    let (mut clauses, mut at) = (Vec::<Clause>::new(), 0);
    let last_quote = query.rfind(['"', '”']).unwrap_or(0);
    while let Some(start) =
        query[at..].find(|c: char| !c.is_whitespace()).map(|skipped| at + skipped)
    {
        let takes_sign =
            |rest: &str| rest.starts_with(|c: char| c.is_alphanumeric() || ['"', '“'].contains(&c));
        let (sign, start) = match query[start..].split_at_checked(1) {
            Some(("+", rest)) if takes_sign(rest) => (Sign::Plus, start + 1),
            Some(("-", rest)) if takes_sign(rest) => (Sign::Minus, start + 1),
            _ => (Sign::None, start),
        };
        let inside = query[start..].strip_prefix(['"', '“']).filter(|_| start < last_quote);
        if let Some((phrase, rest)) = inside.and_then(|inside| inside.split_once(['"', '”'])) {
            let first = query.len() - inside.map_or(0, str::len);
            clauses.push(Clause { range: first..first + phrase.len(), sign, is_quoted: true });
            at = query.len() - rest.len();
            continue;
        }
        at = query[start..].find(char::is_whitespace).map_or(query.len(), |length| start + length);
        match clauses
            .last_mut()
            .filter(|last| [sign, last.sign] == [Sign::None; 2] && !last.is_quoted)
        {
            Some(last) => last.range.end = at,
            None => clauses.push(Clause { range: start..at, sign, is_quoted: false }),
        }
    }
    clauses
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_well_formed_syntax_counts() {
        let read = |query: &str| {
            let show = |clause: &Clause| {
                format!("{:?} {} {}", clause.sign, clause.is_quoted, &query[clause.range.clone()])
            };
            clauses(query).iter().map(show).collect::<Vec<_>>()
        };
        assert_eq!(
            read("a cut-in +b -“c d” e"),
            ["None false a cut-in", "Plus false b", "Minus true c d", "None false e"]
        );
        assert_eq!(read("a - title:\" AND ("), ["None false a - title:\" AND ("]);
        assert_eq!(read("\"a b"), ["None false \"a b"]);
    }
}
