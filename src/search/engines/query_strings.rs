//! An expansion as one line for the parser of Lucene, of PostgreSQL or of SQLite.
//!
//! Every text is inside quotes, and has lost the signs that could end them.

use super::boosts::{loose_slop, rounded};
use super::formula::{BoostedText, Formula};
use crate::search::expansion::Expansion;
use crate::search::scoring::{DEMOTION, SLOP};

/// Lucene allows 1,024 clauses, and repeats each text for each field.
const MOST_BOOSTED: usize = 96;
/// To an engine that cannot weigh, a light alternative is as good as the best. So it is sent only the
/// texts that are worth this much beside the worthiest.
const LEAST_WORTH: f32 = 0.2;
const MOST_UNWEIGHTED: usize = 64;
/// SQLite's BM25 counts a text as often as the query has it, which makes a coarse weight.
const MOST_REPEATS: f32 = 4.0;

impl Expansion {
    /// A query in Lucene's classic syntax, for Solr, for `query_string` in OpenSearch and
    /// Elasticsearch, and for tantivy's own parser. It searches the engine's default fields, and means
    /// the same whichever the default operator is.
    ///
    /// ```
    /// # use termbridge::{Expander, Index, Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// # writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
    /// # writer.commit()?;
    /// let en_fr = Index::open(folder.path())?.snapshot().pair("en", "fr")?;
    /// let expansion = Expander::new(en_fr).expand("hub")?;
    /// assert!(expansion.to_lucene().starts_with("(\"moyeu\"^"));
    /// assert_eq!(expansion.to_tsquery(), "('moyeu' | 'hub')");
    /// assert!(expansion.to_fts5().starts_with("(\"moyeu\" OR "));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_lucene(&self) -> String {
        let demoted = self.demoted();
        let most = if demoted.is_empty() { MOST_BOOSTED } else { MOST_BOOSTED / 3 };
        let scored = self.scored(most, 0.0).into_iter();
        let mut wanted = Vec::from_iter(scored.map(|one| one.formula.boosted(one.boost)));
        if wanted.is_empty() {
            return lucene(&Formula::nothing());
        }
        // tantivy's parser refuses a query of which its analyser leaves nothing.
        wanted.push(Formula::nothing());
        // No boost can lower a score, so the documents that are not demoted are scored again.
        if !demoted.is_empty() {
            let spared = Formula::All { all: vec![Formula::Any(wanted.clone())], none: demoted };
            wanted.push(spared.boosted(DEMOTION.recip() - 1.0));
        }
        lucene(&self.formula(wanted))
    }

    /// The text for PostgreSQL's `to_tsquery`, to be passed as a parameter. The query has no weights,
    /// so fetch the best few hundred matches, and order them with `Expansion::rerank`.
    pub fn to_tsquery(&self) -> String {
        let scored = self.scored(MOST_UNWEIGHTED, LEAST_WORTH).into_iter();
        tsquery(&self.formula(scored.map(|one| one.formula).collect()))
    }

    /// The text for `MATCH` on a table of SQLite's FTS5, to be passed as a parameter. The weights are
    /// coarse, so fetch the best few hundred matches, and order them with `Expansion::rerank`.
    pub fn to_fts5(&self) -> String {
        let scored = self.scored(MOST_UNWEIGHTED, LEAST_WORTH);
        let most = scored.iter().map(|one| one.boost).fold(f32::MIN_POSITIVE, f32::max);
        let repeated = |one: BoostedText| {
            vec![one.formula; (MOST_REPEATS * one.boost / most).round().max(1.0) as usize]
        };
        fts5(&self.formula(scored.into_iter().flat_map(repeated).collect()))
    }
}

fn lucene(formula: &Formula) -> String {
    match formula {
        Formula::Phrase(text) => format!("\"{text}\""),
        Formula::Near(text) => format!("\"{text}\"~{}", loose_slop(text)),
        Formula::Any(parts) => group(parts.iter().map(lucene), " OR "),
        Formula::All { all, none } => {
            let all = all.iter().map(|part| format!("+{}", lucene(part)));
            group(all.chain(none.iter().map(|part| format!("-{}", lucene(part)))), " ")
        }
        Formula::Boosted(part, boost) => format!("{}^{}", lucene(part), rounded(*boost)),
    }
}

fn tsquery(formula: &Formula) -> String {
    let quoted = |text: &str| format!("'{}'", text.replace('\'', "''"));
    match formula {
        Formula::Phrase(text) => quoted(text),
        Formula::Near(text) => {
            // PostgreSQL has only exact distances, so each is listed, in both orders.
            let words = Vec::from_iter(text.split(' ').map(quoted));
            let near_first = |word: &String| {
                let (first, gaps) = (&words[0], 1..words.len() + SLOP as usize);
                group(
                    gaps.map(|gap| format!("{first} <{gap}> {word} | {word} <{gap}> {first}")),
                    " | ",
                )
            };
            group(words[1..].iter().map(near_first), " & ")
        }
        Formula::Any(parts) => group(parts.iter().map(tsquery), " | "),
        Formula::All { all, none } => {
            let none = none.iter().map(|part| format!("!{}", tsquery(part)));
            group(all.iter().map(tsquery).chain(none), " & ")
        }
        Formula::Boosted(part, _) => tsquery(part),
    }
}

fn fts5(formula: &Formula) -> String {
    let quoted = |text: &str| format!("\"{text}\"");
    match formula {
        Formula::Phrase(text) => quoted(text),
        Formula::Near(text) => {
            let words = Vec::from_iter(text.split(' ').map(quoted));
            format!("NEAR({}, {})", words.join(" "), words.len() - 2 + SLOP as usize)
        }
        Formula::Any(parts) => group(parts.iter().map(fts5), " OR "),
        Formula::All { all, none } => {
            let all = group(all.iter().map(fts5), " AND ");
            if none.is_empty() {
                return all;
            }
            format!("({all} NOT {})", group(none.iter().map(fts5), " OR "))
        }
        Formula::Boosted(part, _) => fts5(part),
    }
}

fn group(parts: impl Iterator<Item = String>, operator: &str) -> String {
    format!("({})", Vec::from_iter(parts).join(operator))
}
