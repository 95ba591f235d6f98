//! The spellings and the words of all of a language's terms, ready for a pass over them.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::word_space::{TermWord, TermWords, WordSpace};
use crate::error::Result;
use crate::math::{Vector, VectorRef};
use crate::store::{Budget, Lexicon, Scratch, ScratchLists, TermId};
use crate::term::{Spelling, Unit};

const CHUNK: usize = 8192;

/// The tables are flat, so that they can spill to a file.
pub(crate) struct PreparedTerms {
    outlines: Scratch<TermOutline>,
    /// The keys of each term's n-grams and then of its pieces, and the word that each is in.
    keys: ScratchLists<u32>,
    positions: ScratchLists<u8>,
    words: ScratchLists<TermWord>,
    rests: ScratchLists<i8>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct TermOutline {
    /// Numbers, acronyms and punctuation.
    sets: [u64; 3],
    /// N-grams, words and ideographs.
    counts: [u16; 3],
    letters: u16,
    rest_scale: f32,
    has_words: u32,
}

impl PreparedTerms {
    /// `side` is the language's side of the word space.
    pub fn new(
        lexicon: &Lexicon,
        (space, side): (Option<&WordSpace<'_>>, usize),
        budget: &Budget,
    ) -> Result<PreparedTerms> {
        let mut terms = PreparedTerms {
            outlines: Scratch::new(budget),
            keys: ScratchLists::new(budget),
            positions: ScratchLists::new(budget),
            words: ScratchLists::new(budget),
            rests: ScratchLists::new(budget),
        };
        let prepare = |id| {
            let (text, known) = (lexicon.text(id)?, space.zip(lexicon.vector(id)?));
            let words = known.map(|(space, vector)| space.term(side, text, vector)).transpose()?;
            Ok((Spelling::new(text, lexicon.lang()), words))
        };
        for start in (0..lexicon.len()).step_by(CHUNK) {
            let ids = (start..lexicon.len()).into_par_iter().take(CHUNK);
            for (spelling, words) in ids.map(prepare).collect::<Result<Vec<_>>>()? {
                terms.push(&spelling, words.as_ref());
            }
        }
        Ok(terms)
    }

    fn push(&mut self, spelling: &Spelling, words: Option<&TermWords>) {
        let units = || spelling.grams.iter().chain(&spelling.pieces);
        self.keys.push(&Vec::from_iter(units().map(|unit| unit.key)));
        self.positions.push(&Vec::from_iter(units().map(|unit| unit.word)));
        self.words.push(words.map_or(&[], |term| &term.words));
        let rest = words.and_then(|term| term.rest.as_ref()).map(Vector::view);
        self.rests.push(rest.map_or(&[], |rest| rest.values));
        self.outlines.push(TermOutline {
            sets: [spelling.numbers, spelling.acronyms, spelling.punctuation],
            counts: [spelling.grams.len(), spelling.words, spelling.ideographs].map(|n| n as u16),
            letters: spelling.letters.try_into().unwrap_or(u16::MAX),
            rest_scale: rest.map_or(0.0, |rest| rest.scale),
            has_words: words.is_some().into(),
        });
    }

    pub fn len(&self) -> usize {
        self.outlines.len()
    }

    /// The keys of a term's n-grams and pieces.
    pub fn units(&self, id: TermId) -> &[u32] {
        self.keys.get(id as usize)
    }

    pub fn pieces(&self, id: TermId) -> &[u32] {
        &self.units(id)[self.outlines[id as usize].counts[0].into()..]
    }

    pub fn spelling(&self, id: TermId) -> Spelling {
        let TermOutline { sets: [numbers, acronyms, punctuation], counts, letters, .. } =
            self.outlines[id as usize];
        let [grams, words, ideographs] = counts.map(usize::from);
        let units = self.units(id).iter().zip(self.positions.get(id as usize));
        let units = units.map(|(&key, &word)| Unit { key, word });
        let (grams, pieces) = (units.clone().take(grams).collect(), units.skip(grams).collect());
        let letters = letters.into();
        Spelling { grams, pieces, words, ideographs, letters, numbers, acronyms, punctuation }
    }

    /// The term's words, or `None` where the term or the pair has no vectors.
    pub fn words(&self, id: TermId) -> Option<TermWords> {
        let (outline, values) = (self.outlines[id as usize], self.rests.get(id as usize));
        let rest = VectorRef { values, scale: outline.rest_scale };
        (outline.has_words != 0).then(|| TermWords {
            words: self.words.get(id as usize).to_vec(),
            rest: (!values.is_empty()).then(|| rest.to_owned()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::tests::*;

    #[test]
    fn a_prepared_term_is_what_would_be_worked_out_on_the_spot() {
        let (_folder, [ranker, _]) = rankers(angles(), true, |writer| {
            accept(writer, "at 0", "vers 0");
            writer.commit().unwrap();
            // The table of words is older than these.
            writer.add_terms("en", ["DNA (風車) at 30", "no vector"]).unwrap();
            writer.commit_without_learning().unwrap();
        });
        let (lexicon, space) = (&ranker.source, ranker.word_space().unwrap());
        let terms = PreparedTerms::new(lexicon, (Some(&space), 0), &Budget::default()).unwrap();
        assert_eq!(terms.len(), 3);
        for id in 0..3 {
            let (text, vector) = (lexicon.text(id).unwrap(), lexicon.vector(id).unwrap());
            let words = vector.map(|vector| space.term(0, text, vector).unwrap());
            let expected = (Spelling::new(text, lexicon.lang()), words);
            assert_eq!(
                format!("{:?}", (terms.spelling(id), terms.words(id))),
                format!("{expected:?}")
            );
        }
    }
}
