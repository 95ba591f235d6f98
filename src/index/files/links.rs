//! Works out which stored concept each entry of a file is. docs/updates.md has the rules.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::revision::are_alike;
use crate::error::{Error, Result};
use crate::format::{Imported, ImportedConcept};
use crate::index::review::editing::add_new;
use crate::index::review::ledger::Ledger;
use crate::index::review::past::Fate;
use crate::index::rules::is_any_case_of;
use crate::remedy::Remedy;
use crate::term::{Concept, Entry, Identity, Lang, Term, handle};

/// The stored concept that an entry is.
pub(super) struct Link {
    pub stored: Identity,
    /// The concept as the file had it, before any change there.
    pub version: Concept,
    /// Whether the entry was exported from the concept.
    pub is_keyed: bool,
    /// The entry's key, if `version` is the one that it names. An export of a version that this
    /// index never had is read as a new edition of the concept's row.
    pub export: Option<String>,
}

/// The parts of an exported entry's key, such as `tb95a7b6f9701d60-365d76-x03ab-c12y5e`. Those that
/// start with `x` are the [marks](crate::term::Entry::mark) of withheld terms.
pub(super) struct EntryKey<'a> {
    pub handle: &'a str,
    /// The handle with the hash of the version, as [`Concept::key`] gives them.
    pub version: &'a str,
    /// The [mark](crate::term::Heading::mark) of the index's latest change, which only the first and
    /// the last entry have. The other rows of two exports then differ only where the concepts do.
    pub as_of: Option<&'a str>,
}

impl EntryKey<'_> {
    pub fn of(key: &str) -> EntryKey<'_> {
        let end = key.match_indices('-').nth(1).map_or(key.len(), |(at, _)| at);
        EntryKey {
            handle: Entry::handle_in(key),
            version: &key[..end],
            as_of: key[end..].split('-').find(|part| part.starts_with('c')),
        }
    }
}

pub(super) struct Linkage<'a, 'b> {
    ledger: &'a Ledger<'b>,
    /// The languages that the file speaks of.
    languages: &'a [Lang],
    /// The link of each entry of the file, if it has one.
    pub found: Vec<Option<Link>>,
    /// The stored rows that are already linked to an entry.
    linked: FxHashSet<Identity>,
    /// The source that the file is a copy or an export of.
    pub original: Option<String>,
    /// The file is another glossary, which takes the place of one with the same ids.
    pub is_successor: bool,
}

/// The number of terms that two concepts share, in any letter case.
pub(super) fn shared(a: &Concept, b: &Concept) -> usize {
    a.terms.iter().filter(|term| b.terms.iter().any(|own| is_any_case_of(own, term))).count()
}

/// A spreadsheet may write the id `007` as `7`, or as `7.0`.
fn is_one_id(a: &str, b: &str) -> bool {
    let number = |id: &str| id.trim_end_matches(".0").parse::<u64>().ok();
    a == b || number(a).is_some_and(|a| Some(a) == number(b))
}

/// Whether a concept has no id but the one that an edit gave it.
fn is_unnumbered(concept: &Concept) -> bool {
    concept.rows().iter().all(|row| row.id.is_none())
}

/// How the entries of a file compare with the concepts of one source.
#[derive(Default)]
struct SourceLikeness {
    /// The ids that both have.
    ids: usize,
    /// The entries that share a term with a concept.
    related: usize,
    /// The entries that have all the terms of a concept.
    same_terms: usize,
    /// The entries that say just what a concept says.
    unchanged: usize,
}

impl<'a, 'b> Linkage<'a, 'b> {
    pub fn find(
        ledger: &'a Ledger<'b>,
        file: &mut Imported,
        languages: &'a [Lang],
        sync: bool,
        companions: &[String],
    ) -> Result<Self> {
        let found = file.concepts.iter().map(|_| None).collect();
        let mut links = Linkage {
            ledger,
            languages,
            found,
            linked: FxHashSet::default(),
            original: None,
            is_successor: false,
        };
        if !ledger.has_concepts() {
            return Ok(links);
        }
        links.by_key(file)?;
        let own_source = file.input.source_name();
        if file.input.source.is_none() && !ledger.has_source(&own_source)? {
            links.find_original(file, sync, companions)?;
        }
        for ImportedConcept { concept, .. } in &mut file.concepts {
            if links.original.is_some() && concept.source() == Some(&own_source) {
                concept.source.clone_from(&links.original);
            }
        }
        links.by_identity(file, sync)?;
        links.by_terms(file, sync)?;
        Ok(links)
    }

    fn by_key(&mut self, file: &Imported) -> Result<()> {
        let named_source = file.input.source.as_ref();
        let mut best = FxHashMap::<&str, (usize, usize, Concept)>::default();
        for (at, ImportedConcept { concept: row, key, .. }) in file.concepts.iter().enumerate() {
            let Some(name) = key.as_deref().map(|key| EntryKey::of(key).handle) else { continue };
            let is_it = |stored: &Concept| {
                row.id.as_ref().is_none_or(|id| {
                    stored.id.is_none() || stored.names().iter().any(|own| is_one_id(own, id))
                }) && named_source.is_none_or(|source| stored.sources().contains(source))
            };
            // A person may copy a row, with its key, to start a new one.
            if let Fate::Stored(stored) = self.ledger.fate(name)?
                && is_it(&stored)
            {
                let likeness = shared(row, &stored);
                if best.get(name).is_none_or(|&(_, most, _)| likeness > most) {
                    best.insert(name, (at, likeness, stored));
                }
            }
        }
        for (at, _, stored) in best.into_values() {
            let ImportedConcept { concept: row, key, .. } = &file.concepts[at];
            let EntryKey { handle, version: key, .. } =
                EntryKey::of(key.as_deref().unwrap_or_default());
            let pick = |own: &Concept| own.has_key(key).then(|| own.without_versions());
            let exported = self.ledger.find_in_versions((&stored, handle), pick)?;
            let (export, rows) = (exported.as_ref().map(|_| key.to_owned()), stored.rows());
            let version = exported.unwrap_or_else(|| {
                let mut version =
                    rows.iter().min_by_key(|own| own.handle() != handle).unwrap_or(&stored).clone();
                let shown =
                    stored.terms.iter().filter(|own| own.reviewed && row.position(own).is_some());
                version.terms.extend(shown.cloned());
                version.group_by_language();
                version
            });
            self.linked.extend(rows.iter().map(Concept::identity));
            self.found[at] =
                Some(Link { stored: stored.identity(), version, is_keyed: true, export });
        }
        Ok(())
    }

    /// Sees whether a file of a new name is a copy of a known source. The `companions` are
    /// the sources that are imported along with the file, so it is a copy of none of those.
    fn find_original(
        &mut self,
        file: &mut Imported,
        sync: bool,
        companions: &[String],
    ) -> Result<()> {
        let exported: BTreeSet<_> =
            self.found.iter().flatten().map(|link| &link.version.source).collect();
        if !exported.is_empty() {
            let mut sources =
                exported.into_iter().flatten().filter(|source| *source != Concept::REVIEWS);
            if let (Some(only), None) = (sources.next(), sources.next()) {
                self.original = Some(only.clone());
            }
            return Ok(());
        }
        let own_source = file.input.source_name();
        let mut likenesses = BTreeMap::<String, SourceLikeness>::new();
        let entries = file.concepts.iter().map(|entry| &entry.concept);
        for row in entries.filter(|row| row.source() == Some(&own_source)) {
            let stored = row.id().map_or_else(|| self.related(row), |id| self.ledger.named(id))?;
            let mut rows = Vec::from_iter(stored.iter().flat_map(Concept::rows));
            rows.retain(|own| row.id.is_none() || own.id == row.id);
            rows.sort_by_cached_key(|own| {
                (own.source.clone(), !are_alike(own, row), !self.has_terms_of(row, own))
            });
            rows.dedup_by(|a, b| a.source == b.source);
            for own in rows {
                let likeness =
                    likenesses.entry(own.source.clone().unwrap_or_default()).or_default();
                likeness.ids += usize::from(row.id.is_some());
                likeness.related += usize::from(shared(row, &own) > 0);
                likeness.same_terms +=
                    usize::from(own.terms.len() > 1 && self.has_terms_of(row, &own));
                likeness.unchanged += usize::from(are_alike(&own, row));
            }
        }
        likenesses.retain(|source, _| {
            !["", Concept::REVIEWS].contains(&&**source) && !companions.contains(source)
        });
        let nearest = likenesses
            .into_iter()
            .max_by_key(|(_, likeness)| (likeness.unchanged, likeness.related));
        let Some((source, SourceLikeness { ids, related, same_terms, unchanged })) = nearest else {
            return Ok(());
        };
        let (size, entries) = (self.ledger.of_source(&source)?.len(), file.concepts.len());
        let is_edition = match ids {
            0 => 2 * related > size && (2 * related > entries || 2 * unchanged > size),
            _ => 10 * related >= 9 * ids && 2 * same_terms.max(unchanged) >= ids,
        };
        let line = file.concepts.first().map_or(1, |entry| entry.line);
        if is_edition && same_terms + unchanged > 0 {
            let remark = format!(
                "the file is read as a new edition of {source}; to keep it apart, name its source"
            );
            file.advise_once(line, remark, Remedy::Source);
            self.original = Some(source);
        } else if 2 * related > entries {
            let doubt = format!("the file has much in common with {source}");
            if sync {
                let message =
                    format!("{doubt}, and may or may not be an edition of it; name its source");
                return Err(Error::invalid(message).with_remedy(Remedy::Source));
            }
            let remark = format!("{doubt}, and is kept apart; to join them, name that source");
            file.advise_once(line, remark, Remedy::Source);
        }
        Ok(())
    }

    /// Links entries by source and id or, where there is no id, by content.
    fn by_identity(&mut self, file: &Imported, sync: bool) -> Result<()> {
        let (mut same_ids, mut keeps_a_term, mut shares_a_language) = (0, false, false);
        for (at, ImportedConcept { concept: row, .. }) in file.concepts.iter().enumerate() {
            let identity = row.identity();
            if self.found[at].is_some() || self.linked.contains(&identity) && row.id.is_some() {
                continue;
            }
            let version =
                |stored: &Concept| stored.rows().into_iter().find(|own| own.identity() == identity);
            let link = match self.ledger.concept(identity)? {
                Some(stored) => {
                    Some((version(&stored).unwrap_or_else(|| stored.rows().remove(0)), stored))
                }
                None => {
                    let mut renamed = self.ledger.named(&handle(identity))?.into_iter();
                    renamed.find_map(|stored| Some((version(&stored)?, stored)))
                }
            };
            let Some((version, stored)) = link else { continue };
            if row.id.is_some() {
                same_ids += 1;
                keeps_a_term |= shared(row, &version) + shared(row, &stored) > 0;
                shares_a_language |= stored.terms.iter().any(|term| self.covers(term));
            }
            self.link(at, &stored, version);
        }
        let is_named = file.input.source.is_some();
        if same_ids > 0 && !keeps_a_term && self.original.is_none() {
            if !sync && !is_named {
                let error = Error::invalid(format!(
                    "its ids name other things in the stored {}; keep both under two sources, or replace that one",
                    file.input.source_name()
                ));
                return Err(error.with_remedy(Remedy::Source).with_remedy(Remedy::Sync));
            }
            self.is_successor = shares_a_language || !is_named;
        }
        Ok(())
    }

    /// Links by their terms the entries with no id, and those that have just been given one.
    fn by_terms(&mut self, file: &mut Imported, sync: bool) -> Result<()> {
        let mut open = Vec::new();
        for (at, ImportedConcept { concept: row, .. }) in file.concepts.iter().enumerate() {
            if self.found[at].is_some() {
                continue;
            }
            let mut rows = Vec::new();
            for stored in self.related(row)? {
                if row.id.is_none() || is_unnumbered(&stored) {
                    rows.extend(stored.rows().into_iter().map(|version| (stored.clone(), version)));
                }
            }
            let is_alike = |(_, own): &(_, Concept)| {
                row.id.is_none() && own.id.is_none() && are_alike(own, row)
            };
            if let Some((stored, version)) = rows.iter().find(|found| is_alike(found)).cloned() {
                self.link(at, &stored, version);
            } else {
                rows.retain(|(_, own)| own.source == row.source && !own.terms.is_empty());
                if !rows.is_empty() {
                    open.push((at, rows));
                }
            }
        }
        for (at, rows) in &open {
            let row = &file.concepts[*at].concept;
            let subjects =
                |own: &Concept| BTreeSet::from_iter(own.subjects().map(str::to_lowercase));
            let is_homonym = |own: &Concept| {
                let (a, b) = (subjects(own), subjects(row));
                !sync && !a.is_empty() && !b.is_empty() && a.is_disjoint(&b)
            };
            let same = rows.iter().find(|(_, own)| {
                self.is_free(own) && self.has_terms_of(row, own) && !is_homonym(own)
            });
            if let Some((stored, version)) = same {
                self.link(*at, stored, version.clone());
            }
        }
        for (at, mut rows) in open {
            let ImportedConcept { line, concept: row, .. } = &file.concepts[at];
            if self.found[at].is_some() || row.id.is_some() {
                continue;
            }
            rows.retain(|(_, own)| self.is_free(own));
            let Some((stored, version)) = rows.pop() else { continue };
            if !sync {
                let terms = Vec::from_iter(version.terms.iter().map(Term::text)).join(", ");
                let remark = format!(
                    "it differs from the stored \"{terms}\", and both stay; replace such entries"
                );
                file.advise_once(*line, remark, Remedy::Sync);
            } else if rows.is_empty() {
                self.link(at, &stored, version);
            }
        }
        Ok(())
    }

    /// The concepts that have an entry's first term in either of its first two languages.
    fn related(&self, row: &Concept) -> Result<Vec<Concept>> {
        let mut related: Vec<Concept> = Vec::new();
        for terms in row.terms.chunk_by(|a, b| a.lang() == b.lang()).take(2) {
            add_new(&mut related, self.ledger.concepts_with(&terms[0])?);
        }
        Ok(related)
    }

    fn covers(&self, term: &Term) -> bool {
        self.languages.contains(term.lang())
    }

    /// Whether an entry has all the terms of a stored row that its file has languages for.
    fn has_terms_of(&self, row: &Concept, own: &Concept) -> bool {
        let covered: Vec<Term> =
            own.terms.iter().filter(|term| self.covers(term)).cloned().collect();
        covered.len() >= own.terms.len().clamp(1, 2) && row.holds(&covered)
    }

    fn is_free(&self, row: &Concept) -> bool {
        !self.linked.contains(&row.identity())
    }

    fn link(&mut self, at: usize, stored: &Concept, version: Concept) {
        self.linked.insert(version.identity());
        self.found[at] =
            Some(Link { stored: stored.identity(), version, is_keyed: false, export: None });
    }
}
