//! A segment in the making: records on top of a base commit, and the files that hold them.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::error::{Error, ErrorKind, Result};
use crate::math::Vector;
use crate::progress::Reporter;
use crate::store::commit::Commit;
use crate::store::file::kind::FileKind;
use crate::store::ids::{RecordId, TermId};
use crate::store::lexicon::Lexicon;
use crate::store::manifest::SegmentEntry;
use crate::store::segment::Identified;
use crate::store::segment::graph::Links;
use crate::store::segment::records::RecordFile;
use crate::store::segment::term_index::TermIndex;
use crate::store::segment::terms::{NewTerms, TermTable};
use crate::store::segment::vectors::VectorTable;
use crate::store::{BlockFile, BlockWriter, Use, WordTable, vector_key};
use crate::term::{Lang, Record, Term};

pub(crate) struct Draft<'a> {
    base: &'a Commit,
    records: &'a [Record],
    /// Records of the base that no longer count.
    deleted: Vec<RecordId>,
    languages: Vec<NewTerms>,
}

impl<'a> Draft<'a> {
    /// Gives an id to each spelling that the base lacks.
    pub fn new(
        base: &'a Commit,
        records: &'a [Record],
        deleted: Vec<RecordId>,
    ) -> Result<Draft<'a>> {
        let mut tables: Vec<Numbering<'_>> = Vec::new();
        for (id, record) in (base.end()..).zip(records) {
            for term in record.terms() {
                let known = tables
                    .iter()
                    .position(|table| table.new.lang.as_str() == term.lang().language());
                let at = known.unwrap_or(tables.len());
                if known.is_none() {
                    tables.push(Numbering::new(base.lexicon(term.lang())?));
                }
                tables[at].add(term, id, record)?;
            }
        }
        let mut languages: Vec<NewTerms> = tables.into_iter().map(|table| table.new).collect();
        languages.iter_mut().for_each(|new| new.uses.sort_by_key(|used| used.term));
        Ok(Draft { base, records, deleted, languages })
    }

    /// The spellings that need a vector, for each language.
    pub fn new_terms(&self) -> impl Iterator<Item = (&Lang, &[String])> {
        self.languages.iter().map(|new| (&new.lang, &new.texts[..]))
    }

    /// Writes every file but the ranking, which needs to search the others, and opens the result.
    /// `vectors` follow [`new_terms`](Self::new_terms).
    pub fn write(
        self,
        number: u64,
        vectors: Vec<Vec<Option<Vector>>>,
        progress: &Reporter,
    ) -> Result<Commit> {
        let Draft { base, records, deleted, languages } = self;
        let path = |part: FileKind| part.path(&base.path, number);
        let parents = base.manifest.segments.iter().map(|segment| segment.number).collect();
        let (seal, offsets) = RecordFile::write(
            path(FileKind::Records),
            base.settings(),
            parents,
            base.end(),
            records,
            deleted.clone(),
        )?;
        let mut files = BTreeMap::from([(FileKind::Records, seal)]);

        let mut out = BlockWriter::create(path(FileKind::Terms))?;
        out.section("offsets", &offsets)?;
        // A copy, for a repair that finds the records' header damaged.
        out.section("deleted", &deleted)?;
        out.section("identities", &identities(base.end(), records))?;
        if records.iter().any(|record| record.rarity().is_some()) {
            let rarities = records.iter().map(|record| record.rarity().unwrap_or(0));
            out.section("rarities", &rarities.collect::<Vec<_>>())?;
        }
        for new in &languages {
            TermTable::write(&mut out, new)?;
            TermIndex::write(&mut out, &new.lang, &new.texts)?;
        }
        files.insert(FileKind::Terms, out.finish()?);

        let dimensions = base.settings().dimensions();
        let mut out = BlockWriter::create(path(FileKind::Vectors))?;
        let mut tables = Vec::new();
        for (new, vectors) in languages.iter().zip(vectors) {
            let keys: Vec<_> = new.texts.iter().map(|text| vector_key(&new.lang, text)).collect();
            VectorTable::write(&mut out, new.lang.as_str(), &keys, &vectors, dimensions)?;
            tables.push(new.lang.to_string());
            let is_first =
                base.manifest.segments.iter().all(|old| !old.languages.contains(&new.lang));
            if is_first
                && base.settings().adapt
                && WordTable::write(&mut out, &new.lang, (&new.texts, &vectors), dimensions)?
            {
                tables.push(WordTable::name(&new.lang));
            }
        }
        let seal = out.finish()?;
        files.insert(FileKind::Vectors, seal);

        let stored = BlockFile::open(path(FileKind::Vectors), Some(seal))?;
        let mut out = BlockWriter::create(path(FileKind::Graph))?;
        for name in &tables {
            let vectors = VectorTable::open(&stored, name, dimensions)?;
            if let Some(links) = Links::build(&vectors, name, progress)? {
                links.write(&mut out, name)?;
            }
        }
        drop(stored);
        files.insert(FileKind::Graph, out.finish()?);

        let mut manifest = base.manifest.clone();
        manifest.segments.push(SegmentEntry {
            number,
            languages: languages.into_iter().map(|new| new.lang).collect(),
            files,
        });
        Commit::assemble(&base.path, manifest, Some(base))
    }
}

fn identities(first: RecordId, records: &[Record]) -> Vec<Identified> {
    let identify = |(at, record): (usize, &Record)| Identified {
        identity: record.identity(),
        record: first + at as RecordId,
    };
    let mut identities: Vec<Identified> = records.par_iter().enumerate().map(identify).collect();
    identities.par_sort_unstable();
    identities
}

struct Numbering<'a> {
    base: Lexicon,
    ids: FxHashMap<&'a str, TermId>,
    new: NewTerms,
}

impl<'a> Numbering<'a> {
    fn new(base: Lexicon) -> Numbering<'a> {
        let (lang, variants) = (base.lang().clone(), base.variants().to_vec());
        let new =
            NewTerms { lang, first: base.len(), texts: Vec::new(), variants, uses: Vec::new() };
        Numbering { base, ids: FxHashMap::default(), new }
    }

    fn add(&mut self, term: &'a Term, record_id: RecordId, record: &Record) -> Result<()> {
        let new = &mut self.new;
        let id = match self.ids.get(term.text()) {
            Some(&id) => id,
            None => self.base.id_of(term.text())?.unwrap_or_else(|| {
                new.texts.push(term.text().to_owned());
                new.first + new.texts.len() as TermId - 1
            }),
        };
        self.ids.insert(term.text(), id);
        let variant = new.variants.iter().position(|tag| tag == term.lang()).unwrap_or_else(|| {
            new.variants.push(term.lang().clone());
            new.variants.len() - 1
        });
        let too_many = |_| {
            Error::new(
                ErrorKind::LimitExceeded,
                format!("{} has more than 65,536 variants; use fewer language tags", new.lang),
            )
        };
        new.uses.push(Use::new(
            id,
            term,
            record_id,
            record,
            u16::try_from(variant).map_err(too_many)?,
        ));
        Ok(())
    }
}
