//! The little syntax that a query has: `"a phrase"`, `+required`, `-excluded`, and a sign before
//! `(a group)`. All else is text.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sign {
    None,
    /// A document must match one of the clauses that have this number.
    Plus(usize),
    /// The clauses of one exclusion have the same group.
    Minus {
        group: usize,
        condition: Condition,
    },
}

impl Sign {
    pub fn is_minus(self) -> bool {
        matches!(self, Sign::Minus { .. })
    }

    /// The sign of a clause inside a group that has this sign. `None` asks for nothing.
    fn over(self, inner: Sign) -> Option<Sign> {
        let Sign::Minus { group, condition } = self else {
            return Some(if inner == Sign::None { self } else { inner });
        };
        let condition = match (condition, inner) {
            (Condition::Unless, Sign::Minus { .. }) => return None,
            (_, Sign::Minus { .. }) => Condition::Unless,
            (Condition::Any, Sign::Plus(number)) => Condition::All(number),
            _ => condition,
        };
        Some(Sign::Minus { group, condition })
    }
}

/// What a clause does in an exclusion such as `-(a +b -c)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Condition {
    /// The clause alone leaves a document out, unless the group has required clauses.
    Any,
    /// A document is left out if it matches a clause of each such number.
    All(usize),
    /// A document that matches the clause stays.
    Unless,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Clause {
    /// Without the sign and the quotes.
    pub range: Range<usize>,
    pub sign: Sign,
    pub is_quoted: bool,
}

/// Opening and closing marks. The apostrophes must also stand at the edge of a word.
const QUOTES: [([char; 2], [char; 2]); 2] = [(['"', '“'], ['"', '”']), (['\'', '‘'], ['\'', '’'])];

/// Adjacent words with no sign are one clause, so that a term can span them.
pub(crate) fn clauses(query: &str) -> Vec<Clause> {
    let (mut clauses, mut groups, mut at) = (Vec::<Clause>::new(), Vec::new(), 0);
    let last_bracket = query.rfind(')').unwrap_or(0);
    let closers = QUOTES.map(|(_, marks)| closing_marks(query, marks));
    while let Some(first) =
        query[at..].find(|c: char| !c.is_whitespace()).map(|skipped| at + skipped)
    {
        if query[first..].starts_with(')') && groups.pop().is_some() {
            at = first + 1;
            continue;
        }
        let takes_sign =
            |rest: &str| rest.starts_with(|c: char| c.is_alphanumeric() || "\"“'‘({%<".contains(c));
        let (own, start) = match query[first..].split_at_checked(1) {
            Some(("+", rest)) if takes_sign(rest) => (Sign::Plus(first), first + 1),
            Some(("-", rest)) if takes_sign(rest) && !starts_with_number(rest) => {
                (Sign::Minus { group: first, condition: Condition::Any }, first + 1)
            }
            _ => (Sign::None, first),
        };
        let outer: Option<Sign> = groups.last().copied().unwrap_or(Some(Sign::None));
        let sign = outer.and_then(|outer| outer.over(own));
        if query[start..].starts_with('(') && start < last_bracket {
            groups.push(sign);
            at = start + 1;
            continue;
        }

        let quoted = QUOTES.iter().zip(&closers).find_map(|((openers, _), closers)| {
            let inside = query.len() - query[start..].strip_prefix(openers)?.len();
            let closer = closers.get(closers.partition_point(|closer| closer.start < inside))?;
            Some((inside..closer.start, closer.end))
        });
        let is_quoted = quoted.is_some();
        let ends_word = |c: char| c.is_whitespace() || c == ')' && !groups.is_empty();
        let range;
        (range, at) = quoted.unwrap_or_else(|| {
            let end = query[start..].find(ends_word).map_or(query.len(), |length| start + length);
            (start..end, end)
        });
        let Some(sign) = sign else { continue };
        let continues = |last: &&mut Clause| {
            [sign, last.sign] == [Sign::None; 2] && !last.is_quoted && !is_quoted
        };
        match clauses.last_mut().filter(continues) {
            Some(last) => last.range.end = at,
            None => clauses.push(Clause { range, sign, is_quoted }),
        }
    }
    clauses
}

/// Whether the first word is a number, as in `15` or `2.5°C`. `4k` is none.
fn starts_with_number(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || ".,".contains(c));
    rest.len() < text.len() && !rest.starts_with(char::is_alphabetic)
}

/// What a query asks for, without its syntax and its exclusions.
pub(crate) fn wanted_text(query: &str) -> String {
    let wanted = clauses(query).into_iter().filter(|clause| !clause.sign.is_minus());
    wanted.map(|clause| &query[clause.range]).collect::<Vec<_>>().join(" ")
}

fn closing_marks(query: &str, marks: [char; 2]) -> Vec<Range<usize>> {
    let all = query.match_indices(marks).map(|(at, mark)| at..at + mark.len());
    all.filter(|mark| marks[0] == '"' || !query[mark.end..].starts_with(char::is_alphanumeric))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_well_formed_syntax_counts() {
        let read = |query: &str| {
            let show = |clause: &Clause| {
                let sign = match clause.sign {
                    Sign::Minus { condition, .. } => format!("{condition:?}"),
                    sign => format!("{sign:?}"),
                };
                format!("{sign} {} {}", clause.is_quoted, &query[clause.range.clone()])
            };
            clauses(query).iter().map(show).collect::<Vec<_>>()
        };
        assert_eq!(
            read("a cut-in +b -“c d” e"),
            ["None false a cut-in", "Plus(9) false b", "Any true c d", "None false e"]
        );
        assert_eq!(read("a - title:\" AND ("), ["None false a - title:\" AND ("]);
        assert_eq!(read("\"a b"), ["None false \"a b"]);
        assert_eq!(read("'tis a cook's hat"), ["None false 'tis a cook's hat"]);
        assert_eq!(read("-'a cook's hat'"), ["Any true a cook's hat"]);
        assert_eq!(
            read("+(a (b) -c) d"),
            ["Plus(0) false a", "Plus(0) false b", "Any false c", "None false d"]
        );
        assert_eq!(read("-(a \"b c\" -d)"), ["Any false a", "Any true b c", "Unless false d"]);
        assert_eq!(read("-(+a +b)"), ["All(2) false a", "All(5) false b"]);
        assert_eq!(read("bag -15 -2.5°C -4k"), ["None false bag -15 -2.5°C", "Any false 4k"]);
        assert_eq!(read("(-a b)"), ["Any false a", "None false b"]);
    }
}
