//! The words of two languages as vectors, and how well each is matched in the other language.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use crate::error::Result;
use crate::math::{Vector, VectorRef, inner};
use crate::store::ranking::WordState;
use crate::store::{Array, Lexicon, WordRow, WordTable};

/// The words of the other language that a word's hubness is measured on.
const NEIGHBOURS: usize = 10;

/// Side 0 is the source language, and side 1 the target.
pub(crate) struct WordSpace<'a> {
    tables: [&'a WordTable; 2],
    states: [&'a Array<WordState>; 2],
}

/// A word of a term.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TermWord {
    /// The word's row in its language's table, or [`TermWord::REST`].
    pub row: u32,
    pub weight: f32,
    pub state: WordState,
}

impl TermWord {
    /// Stands for all of a term's words that have no row.
    pub const REST: u32 = u32::MAX;
}

/// A term as its words.
#[derive(Clone, Debug)]
pub(crate) struct TermWords {
    pub words: Vec<TermWord>,
    /// For the words that have no row: what the term's vector has beyond the others.
    pub rest: Option<Vector>,
}

/// The vectors of a term and of its words.
pub(crate) struct TermVectors<'a> {
    pub term: &'a TermWords,
    pub words: Vec<VectorRef<'a>>,
    pub whole: Vector,
}

impl<'a> WordSpace<'a> {
    /// Returns `None` unless both languages have words.
    pub fn new(
        lexicons: [&'a Lexicon; 2],
        states: [Option<&'a Array<WordState>>; 2],
    ) -> Option<WordSpace<'a>> {
        let tables = [lexicons[0].words()?, lexicons[1].words()?];
        Some(WordSpace { tables, states: [states[0]?, states[1]?] })
    }

    /// Measures each language's words against the other's.
    pub fn learn(lexicons: [&Lexicon; 2]) -> Result<[Option<Array<WordState>>; 2]> {
        let [Some(a), Some(b)] = lexicons.map(Lexicon::words) else { return Ok([None, None]) };
        let states = |own: &WordTable, other| -> Result<_> {
            let state = |row| {
                own.vector(row)?.map_or(Ok(WordState::default()), |word| measure(word, other))
            };
            let states = (0..own.len()).into_par_iter().map(state).collect::<Result<Vec<_>>>()?;
            Ok(Some(states.into_iter().collect()))
        };
        Ok([states(a, b)?, states(b, a)?])
    }

    /// The words of a term that has this text and this vector.
    pub fn term(&self, side: usize, text: &str, vector: VectorRef<'_>) -> Result<TermWords> {
        let (table, mut words, mut unknown) = (self.tables[side], Vec::new(), 0.0);
        let mut known = Vec::new();
        for WordRow { row, weight } in table.words_of(text)? {
            if let Some(row) = row
                && let Some(word) = table.vector(row)?
            {
                words.push(TermWord { row, weight, state: self.states[side].get(row as usize)? });
                known.push(word);
            } else {
                unknown += weight;
            }
        }
        let mut rest = None;
        if (unknown > 0.0 || words.is_empty())
            && let Some(whole) = table.centred(vector)?
        {
            rest = beyond(whole.view(), &known);
        }
        if let Some(rest) = &rest {
            let state = measure(rest.view(), self.tables[1 - side])?;
            words.push(TermWord { row: TermWord::REST, weight: f32::max(unknown, 0.1), state });
        }
        Ok(TermWords { words, rest })
    }

    /// The vectors of a term's words. Returns `None` for a term that has no direction of its own.
    pub fn vectors<'t>(
        &'t self,
        side: usize,
        term: &'t TermWords,
        vector: VectorRef<'_>,
    ) -> Result<Option<TermVectors<'t>>> {
        let table = self.tables[side];
        let word = |word: &TermWord| match word.row {
            TermWord::REST => Ok(term.rest.as_ref().map(Vector::view)),
            row => table.vector(row),
        };
        let words: Option<Vec<_>> = term.words.iter().map(word).collect::<Result<_>>()?;
        let both = words.filter(|words| !words.is_empty()).zip(table.centred(vector)?);
        Ok(both.map(|(words, whole)| TermVectors { term, words, whole }))
    }
}

/// The part of a term's vector that is about at right angles to some of its words.
fn beyond(term: VectorRef<'_>, words: &[VectorRef<'_>]) -> Option<Vector> {
    let mut rest: Vec<f32> = term.floats().collect();
    for word in words {
        let word: Vec<f32> = word.floats().collect();
        let share = inner(&rest, &word);
        rest.iter_mut().zip(word).for_each(|(x, y)| *x -= share * y);
    }
    Vector::quantise(&rest)
}

fn measure(word: VectorRef<'_>, other: &WordTable) -> Result<WordState> {
    let nearest = other.nearest(word, NEIGHBOURS)?;
    Ok(WordState {
        best: nearest.first().map_or(0.0, |best| best.score),
        hubness: nearest.iter().map(|near| near.score).sum::<f32>() / nearest.len().max(1) as f32,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::Ranker;
    use crate::rank::tests::*;

    /// Each term is one word. The English centre is zero, and the French one is (1 / 18, 0).
    fn crossed() -> (tempfile::TempDir, [Ranker; 2]) {
        rankers(angles(), true, |writer| {
            writer.add_terms("en", ["0", "90", "180", "270"]).unwrap();
            writer.add_terms("fr", ["60", "300"]).unwrap();
        })
    }

    /// The cosines of the centred French `60` with the English `0` and `90`.
    fn cosines() -> [f32; 2] {
        let (x, y) = (0.5 - 1.0 / 18.0, cos(30.0));
        [x, y].map(|side| side / f32::hypot(x, y))
    }

    #[test]
    fn a_word_knows_its_best_and_its_mean_cosine_in_the_other_language() {
        let (_folder, [ranker, _]) = crossed();
        let (space, [across, up]) = (ranker.word_space().unwrap(), cosines());
        for (degrees, expected) in [(0.0, [across, across]), (90.0, [up, 0.0])] {
            let term = space.term(0, &format!("{degrees}"), direction(45.0).view()).unwrap();
            let ([word], None) = (&term.words[..], term.rest) else { panic!("one known word") };
            assert_near([word.state.best, word.state.hubness], expected);
        }
    }

    #[test]
    fn unknown_words_share_what_the_known_ones_leave_of_the_vector() {
        let (_folder, [ranker, _]) = crossed();
        let (space, vector) = (ranker.word_space().unwrap(), direction(45.0));
        let term = space.term(0, "0 novel words", vector.view()).unwrap();
        let [_, rest] = term.words[..] else { panic!("a known word, and the rest") };
        assert_eq!((rest.row, rest.weight), (TermWord::REST, 2.0));
        assert_near([rest.state.best], [cosines()[1]]);
        let TermVectors { words, whole, .. } =
            space.vectors(0, &term, vector.view()).unwrap().unwrap();
        let height = |vector: VectorRef<'_>| vector.dot(direction(90.0).view());
        assert_near([words[0], words[1], whole.view()].map(height), [0.0, 1.0, cos(45.0)]);

        let wordless = space.term(1, "?", direction(0.0).view()).unwrap().words;
        assert_near([wordless[0].weight, wordless[0].state.best], [0.1, 1.0]);
    }

    #[test]
    fn what_is_beyond_a_word_is_at_right_angles_to_it() {
        let rest = beyond(direction(0.0).view(), &[direction(60.0).view()]).unwrap();
        assert_near([rest.view().dot(direction(-30.0).view())], [1.0]);
    }
}
