//! A segment in the making: records on top of a base commit, and the files that hold them.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::error::{Error, ErrorKind, Result};
use crate::math::VectorRef;
use crate::progress::Reporter;
use crate::store::file::disk::Seal;
use crate::store::file::kind::FileKind;
use crate::store::manifest::SegmentEntry;
use crate::store::segment::Identified;
use crate::store::segment::graph::Links;
use crate::store::segment::records::RecordLines;
use crate::store::segment::term_index::TermIndex;
use crate::store::segment::terms::{NewTerms, TermTable};
use crate::store::segment::vectors::{VectorTable, VectorWriter};
use crate::store::segment::words::WordSample;
use crate::store::{
    BlockFile, BlockWriter, Budget, Commit, Lexicon, Readout, RecordId, Scratch, ScratchLists,
    TermId, Use, VectorKey, WordTable, vector_key,
};
use crate::term::{Record, Term};

/// Takes the vectors of a language's new terms, in their order.
pub(crate) type VectorSink<'a> = &'a mut dyn FnMut(Option<VectorRef<'_>>) -> Result<()>;

pub(crate) struct Draft<'a> {
    base: &'a Commit,
    budget: &'a Budget,
    /// Records of the base that no longer count.
    deleted: Vec<RecordId>,
    lines: RecordLines,
    identities: Scratch<Identified>,
    rarities: Scratch<u8>,
    has_rarities: bool,
    /// The spellings that need a vector, for each language.
    pub languages: Vec<NewTerms>,
}

impl<'a> Draft<'a> {
    /// Gives an id to each record, and to each spelling that the base lacks.
    pub fn new(
        base: &'a Commit,
        records: impl Iterator<Item = Result<Record>>,
        deleted: Vec<RecordId>,
        budget: &'a Budget,
    ) -> Result<Draft<'a>> {
        let (mut lines, mut tables) = (RecordLines::new(base.end(), budget), Vec::new());
        let (mut identities, mut rarities) = (Scratch::new(budget), Scratch::new(budget));
        let mut has_rarities = false;
        for record in records {
            let record = record?;
            let id = lines.push(&record);
            identities.push(Identified { identity: record.identity(), record: id });
            rarities.push(record.rarity().unwrap_or(0));
            has_rarities |= record.rarity().is_some();
            for term in record.terms() {
                let holds = |table: &Numbering| table.new.lang.as_str() == term.lang().language();
                let at = tables.iter().position(holds).unwrap_or(tables.len());
                if at == tables.len() {
                    tables.push(Numbering::new(base.lexicon(term.lang())?, budget));
                }
                tables[at].add(term, id, &record)?;
            }
        }
        identities.par_sort_unstable();
        let mut languages: Vec<NewTerms> = tables.into_iter().map(|table| table.new).collect();
        languages.iter_mut().for_each(|new| new.uses.sort_by_key(|used| used.term));
        Ok(Draft { base, budget, deleted, lines, identities, rarities, has_rarities, languages })
    }

    /// Writes every file but the ranking, which needs to search the others, and opens the result.
    /// `encode` is called for each of the [`languages`](Self::languages).
    pub fn write(
        self,
        number: u64,
        readout: Option<&Readout>,
        encode: impl FnMut(&NewTerms, VectorSink<'_>) -> Result<()>,
        progress: &Reporter,
    ) -> Result<Commit> {
        let (base, budget) = (self.base, self.budget);
        let path = |part: FileKind| part.path(&base.path, number);
        // Vectors come first, so that a commit that is killed as it encodes leaves no records for
        // a repair to take for the newest.
        let mut out = BlockWriter::create(path(FileKind::Vectors))?;
        if let Some(readout) = readout {
            readout.save(&mut out)?;
        }
        let tables = self.write_vectors(&mut out, encode)?;
        let vectors = out.finish()?;

        let (records, offsets) =
            self.lines.write(path(FileKind::Records), &base.manifest, &self.deleted)?;
        let terms = self.write_terms(BlockWriter::create(path(FileKind::Terms))?, &offsets)?;
        let languages = self.languages.iter().map(|new| new.lang.clone()).collect();
        drop((self, offsets));

        let stored = BlockFile::open(path(FileKind::Vectors), Some(vectors))?;
        let mut out = BlockWriter::create(path(FileKind::Graph))?;
        for name in &tables {
            let vectors = VectorTable::open(&stored, name, base.settings().dimensions())?;
            if let Some(links) = Links::build(&vectors, name, budget, progress)? {
                links.write(&mut out, name)?;
            }
        }
        drop(stored);
        let files = BTreeMap::from([
            (FileKind::Records, records),
            (FileKind::Terms, terms),
            (FileKind::Vectors, vectors),
            (FileKind::Graph, out.finish()?),
        ]);

        let mut manifest = base.manifest.clone();
        manifest.segments.push(SegmentEntry { number, languages, files });
        Commit::assemble(&base.path, manifest, Some(base))
    }

    /// Returns the names of the tables.
    fn write_vectors(
        &self,
        out: &mut BlockWriter,
        mut encode: impl FnMut(&NewTerms, VectorSink<'_>) -> Result<()>,
    ) -> Result<Vec<String>> {
        let (settings, mut tables) = (self.base.settings(), Vec::new());
        for new in &self.languages {
            let earlier = &self.base.manifest.segments;
            let is_first = earlier.iter().all(|old| !old.languages.contains(&new.lang));
            let mut sample = (is_first && settings.adapt).then(|| WordSample::new(&new.texts));
            let mut table = VectorWriter::new(out, settings.dimensions());
            encode(new, &mut |vector| {
                if let Some(sample) = &mut sample {
                    sample.offer(vector);
                }
                table.push(vector)
            })?;
            table.finish(new.lang.as_str(), &new.keys)?;
            tables.push(new.lang.to_string());
            if let Some(sample) = sample
                && WordTable::write(out, &new.lang, sample, settings.dimensions())?
            {
                tables.push(WordTable::name(&new.lang));
            }
        }
        Ok(tables)
    }

    fn write_terms(&self, mut out: BlockWriter, offsets: &[u64]) -> Result<Seal> {
        out.section("offsets", offsets)?;
        // A copy, for a repair that finds the records' header damaged.
        out.section("deleted", &self.deleted)?;
        out.section("identities", &self.identities)?;
        if self.has_rarities {
            out.section("rarities", &self.rarities)?;
        }
        for new in &self.languages {
            TermTable::write(&mut out, new)?;
            TermIndex::write(&mut out, &new.lang, &new.texts, self.budget)?;
        }
        out.finish()
    }
}

struct Numbering {
    base: Lexicon,
    ids: FxHashMap<VectorKey, TermId>,
    new: NewTerms,
}

impl Numbering {
    fn new(base: Lexicon, budget: &Budget) -> Numbering {
        let new = NewTerms {
            lang: base.lang().clone(),
            first: base.len(),
            texts: ScratchLists::new(budget),
            keys: Scratch::new(budget),
            variants: base.variants().to_vec(),
            uses: Scratch::new(budget),
        };
        Numbering { base, ids: FxHashMap::default(), new }
    }

    fn add(&mut self, term: &Term, record_id: RecordId, record: &Record) -> Result<()> {
        let new = &mut self.new;
        let key = vector_key(&new.lang, term.text());
        let id = match self.ids.get(&key) {
            Some(&id) => id,
            None => self.base.id_of(term.text())?.unwrap_or_else(|| {
                new.texts.push(term.text().as_bytes());
                new.keys.push(key);
                new.first + new.texts.len() as TermId - 1
            }),
        };
        self.ids.insert(key, id);
        let variant = new.variants.iter().position(|tag| tag == term.lang()).unwrap_or_else(|| {
            new.variants.push(term.lang().clone());
            new.variants.len() - 1
        });
        let Ok(variant) = u16::try_from(variant) else {
            let message =
                format!("{} has more than 65,536 variants; use fewer language tags", new.lang);
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        };
        new.uses.push(Use::new(id, term, record_id, record, variant));
        Ok(())
    }
}
