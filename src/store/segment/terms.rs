//! One segment's table of one language's terms, and of the records that use them.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::error::Result;
use crate::store::{
    Array, BlockFile, BlockWriter, Lists, RecordId, Scratch, ScratchLists, TermId, VectorKey,
};
use crate::term::{Decision, Lang, Record, Term, Verdict};

/// One mention of a term by a record: enough to filter terms without reading the record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Use {
    pub term: TermId,
    pub record: RecordId,
    /// The position of the full tag among the language's variants.
    pub variant: u16,
    kind: u16,
}

impl Use {
    const CANDIDATE: u16 = 0;
    const IN_CONCEPT: u16 = 1;
    const FORBIDDEN: u16 = 2;
    const REJECTED: u16 = 3;
    const ACCEPTED: u16 = 4;
    const HARVESTED: u16 = 5;

    pub fn new(id: TermId, term: &Term, record_id: RecordId, record: &Record, variant: u16) -> Use {
        let kind = match record {
            Record::Decision(Decision { verdict: Verdict::Rejected, .. }) => Use::REJECTED,
            _ if term.is_forbidden() => Use::FORBIDDEN,
            Record::Candidate(_) => Use::CANDIDATE,
            Record::Harvested(_) => Use::HARVESTED,
            Record::Decision(Decision { verdict: Verdict::Accepted, .. }) => Use::ACCEPTED,
            Record::Concept(_) => Use::IN_CONCEPT,
        };
        Use { term: id, record: record_id, variant, kind }
    }

    pub fn is_candidate(self) -> bool {
        self.kind == Use::CANDIDATE || self.is_harvested()
    }

    pub fn is_harvested(self) -> bool {
        self.kind == Use::HARVESTED
    }

    /// Whether a concept or an acceptance approves the term.
    pub fn is_approved(self) -> bool {
        self.is_in_concept() || self.kind == Use::ACCEPTED
    }

    /// Whether a concept has the term, and does not forbid it.
    pub fn is_in_concept(self) -> bool {
        self.kind == Use::IN_CONCEPT
    }

    /// Whether a concept has the term, with any status.
    pub fn is_of_concept(self) -> bool {
        self.is_in_concept() || self.is_forbidden()
    }

    /// Whether the term may be recommended.
    pub fn is_offered(self) -> bool {
        self.is_candidate() || self.is_approved()
    }

    pub fn is_forbidden(self) -> bool {
        self.kind == Use::FORBIDDEN
    }

    /// Whether the record may be a decision.
    pub fn is_decided(self) -> bool {
        [Use::ACCEPTED, Use::REJECTED, Use::FORBIDDEN].contains(&self.kind)
    }

    /// A rejection names a term without putting it into the index.
    pub fn is_listing(self) -> bool {
        self.kind != Use::REJECTED
    }
}

/// What a segment adds to one language.
#[derive(Debug)]
pub(crate) struct NewTerms {
    pub lang: Lang,
    /// The id of `texts[0]`.
    pub first: TermId,
    /// The spellings that no earlier segment has.
    pub texts: ScratchLists<u8>,
    pub keys: Scratch<VectorKey>,
    /// The full tags of the earlier segments, and then those that this segment adds.
    pub variants: Vec<Lang>,
    /// Sorted by term. Some are uses of terms that an earlier segment holds.
    pub uses: Scratch<Use>,
}

#[derive(Debug, Default)]
pub(crate) struct TermTable {
    pub variants: Vec<Lang>,
    pub forbids: bool,
    texts: Lists<u8>,
    uses: Lists<Use>,
    late_uses: Array<Use>,
}

impl TermTable {
    pub fn write(out: &mut BlockWriter, new: &NewTerms) -> Result<()> {
        let name = |part| format!("{}/{part}", new.lang);
        let (late, own) = new.uses.split_at(new.uses.partition_point(|used| used.term < new.first));
        let tags = new.variants.iter().map(|tag| tag.as_str().as_bytes());
        Lists::write(out, &name("variants"), tags)?;
        out.section(name("forbids"), &[u8::from(new.uses.iter().any(|used| used.is_forbidden()))])?;
        Lists::write(out, &name("texts"), new.texts.iter())?;
        Lists::write(out, &name("uses"), own.chunk_by(|a, b| a.term == b.term))?;
        out.section(name("late-uses"), late)
    }

    pub fn open(file: &Arc<BlockFile>, lang: &Lang) -> Result<TermTable> {
        let name = |part| format!("{lang}/{part}");
        let tags = Lists::open(file, &name("variants"))?;
        let variant = |row| tags.text(row)?.parse().map_err(|error| file.damaged(error));
        Ok(TermTable {
            variants: (0..tags.len()).map(variant).collect::<Result<_>>()?,
            forbids: Array::<u8>::open(file, &name("forbids"))?.get(0)? != 0,
            texts: Lists::open(file, &name("texts"))?,
            uses: Lists::open(file, &name("uses"))?,
            late_uses: Array::open(file, &name("late-uses"))?,
        })
    }

    /// A table in memory that only adds uses of the terms of earlier segments.
    pub fn of_late_uses(variants: Vec<Lang>, mut uses: Vec<Use>) -> TermTable {
        uses.sort_by_key(|used| used.term);
        TermTable { variants, late_uses: Array::from_iter(uses), ..TermTable::default() }
    }

    pub fn len(&self) -> u32 {
        self.texts.len() as u32
    }

    pub fn text(&self, row: u32) -> Result<&str> {
        self.texts.text(row as usize)
    }

    pub fn uses(&self, row: u32) -> Result<&[Use]> {
        self.uses.get(row as usize)
    }

    /// Every use by this segment's records.
    pub fn all_uses(&self) -> Result<impl Iterator<Item = Use>> {
        Ok(self.late_uses.all()?.iter().chain(self.uses.items()?).copied())
    }

    /// This segment's uses of a term that an earlier segment holds.
    pub fn late_uses(&self, id: TermId) -> Result<&[Use]> {
        self.late_uses.slice(self.late_uses.equal_range(id, |used| used.term)?)
    }
}
