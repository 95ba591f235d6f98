//! The little syntax that a query has: `"a phrase"`, `+required`, `-excluded`, and a sign before
//! `(a group)`. All else is text.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sign {
    None,
    /// A document must match one of the clauses that have this number.
    Plus(usize),
    Minus,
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
            Some(("-", rest)) if takes_sign(rest) => (Sign::Minus, first + 1),
            _ => (Sign::None, first),
        };
        // `None` is an exception from an exclusion, which asks for nothing.
        let sign = match (groups.last().copied().unwrap_or(Some(Sign::None)), own) {
            (None, _) | (Some(Sign::Minus), Sign::Minus) => None,
            (outer @ Some(Sign::Minus), _) | (outer, Sign::None) => outer,
            _ => Some(own),
        };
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
                format!("{:?} {} {}", clause.sign, clause.is_quoted, &query[clause.range.clone()])
            };
            clauses(query).iter().map(show).collect::<Vec<_>>()
        };
        assert_eq!(
            read("a cut-in +b -“c d” e"),
            ["None false a cut-in", "Plus(9) false b", "Minus true c d", "None false e"]
        );
        assert_eq!(read("a - title:\" AND ("), ["None false a - title:\" AND ("]);
        assert_eq!(read("\"a b"), ["None false \"a b"]);
        assert_eq!(read("'tis a cook's hat"), ["None false 'tis a cook's hat"]);
        assert_eq!(read("-'a cook's hat'"), ["Minus true a cook's hat"]);
        assert_eq!(
            read("+(a (b) -c) d"),
            ["Plus(0) false a", "Plus(0) false b", "Minus false c", "None false d"]
        );
        assert_eq!(read("-(a \"b c\" -d)"), ["Minus false a", "Minus true b c"]);
        assert_eq!(read("(-a b)"), ["Minus false a", "None false b"]);
    }
}
