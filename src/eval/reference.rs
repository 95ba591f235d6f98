//! Queries with their right answers.

use std::collections::HashMap;
#[cfg(feature = "formats")]
use std::collections::HashSet;

#[cfg(feature = "formats")]
use crate::error::{Error, Result};
#[cfg(feature = "formats")]
use crate::format::unquoted;
use crate::term::key;

/// Queries, each with the translations that count as right.
///
/// ```
/// use termbridge::eval::{Group, Reference};
/// # use termbridge::{Index, Model, Writer};
/// # let folder = tempfile::tempdir()?;
/// # let mut writer = Writer::create(folder.path(), Model::none())?;
/// # writer.add_terms("fr", ["anémomètre", "moyeu"])?;
/// # writer.commit()?;
/// # let en_fr = Index::open(folder.path())?.snapshot().pair("en", "fr")?;
///
/// let reference = Reference::from_iter([("anemometer", "anémomètre"), ("hub", "moyeu")]);
/// assert_eq!(reference.evaluate(&en_fr)?.metrics(Group::All).precision_at(1), 0.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Reference {
    pub(super) queries: Vec<String>,
    pub(super) answers: Vec<Vec<String>>,
    pub(super) absent: Vec<String>,
}

#[cfg(feature = "formats")]
impl Reference {
    /// Reads `query<TAB>answer` lines. A query with several answers has a line for each.
    pub fn read(input: impl Into<crate::Input>) -> Result<Reference> {
        let (input, mut pairs) = (input.into(), Vec::new());
        input.for_each_line(|_, line| {
            let mut cells = line.split('\t').map(|cell| unquoted(cell.trim()));
            match (cells.next(), cells.next()) {
                _ if key::is_blank(line) => {}
                (Some(query), Some(answer)) if !query.is_empty() && !answer.is_empty() => {
                    pairs.push((query, answer))
                }
                _ => {
                    let message = "it is not a pair; write a query, a tab and its right answer";
                    return Err(Error::invalid(message));
                }
            }
            Ok(())
        })?;
        if pairs.is_empty() {
            let message = "it is empty; give a query, a tab and its right answer on each line";
            return Err(input.blame(Error::invalid(message)));
        }
        Ok(pairs.into_iter().collect())
    }

    /// Reads queries that have no translation in the index, one a line. Any hit for such a query is
    /// wrong.
    ///
    /// These queries count in an evaluation's curves and its [`Trust`](super::Trust), but not in
    /// its [`Metrics`](super::Metrics). The call fails if the reference has an answer for one of
    /// them.
    ///
    /// ```
    /// use termbridge::eval::Reference;
    /// # let folder = tempfile::tempdir()?;
    /// # let path = |name: &str| folder.path().join(name);
    ///
    /// std::fs::write(path("gold.tsv"), "hub\tmoyeu\nblade\tpale\n")?;
    /// std::fs::write(path("absent.txt"), "gearbox\n")?;
    /// let reference = Reference::read(path("gold.tsv"))?.read_absent(path("absent.txt"))?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn read_absent(mut self, input: impl Into<crate::Input>) -> Result<Reference> {
        let input = input.into();
        let queries = input.queries()?;
        if queries.is_empty() {
            let message = "it is empty; give a query that has no answer on each line";
            return Err(input.blame(Error::invalid(message)));
        }
        let answered: HashSet<_> = self.queries.iter().map(|query| key::canonical(query)).collect();
        let mut seen: HashSet<String> = self.absent.iter().cloned().collect();
        for query in queries.iter().map(|query| unquoted(query.trim())) {
            if answered.contains(&key::canonical(&query)) {
                return Err(input.blame(Error::invalid(format!(
                    "\"{query}\" is listed as having no answer, and has one; take it out of one list"
                ))));
            }
            if seen.insert(query.clone()) {
                self.absent.push(query);
            }
        }
        Ok(self)
    }
}

/// Collects `(query, answer)` pairs.
impl<Q: AsRef<str>, A: AsRef<str>> FromIterator<(Q, A)> for Reference {
    fn from_iter<I: IntoIterator<Item = (Q, A)>>(pairs: I) -> Reference {
        let (mut reference, mut positions) = (Reference::default(), HashMap::new());
        for (query, answer) in pairs {
            let at = *positions.entry(query.as_ref().to_owned()).or_insert(reference.queries.len());
            if at == reference.queries.len() {
                reference.queries.push(query.as_ref().to_owned());
                reference.answers.push(Vec::new());
            }
            reference.answers[at].push(key::canonical(answer.as_ref()));
        }
        reference
    }
}
