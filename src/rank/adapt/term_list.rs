//! One language's terms, with what does not change from one round of self-training to the next.

use rayon::prelude::*;

use crate::error::Result;
use crate::rank::learned::{metric, units};
use crate::store::Lexicon;
use crate::term::Spelling;

pub(super) struct TermList {
    pub lexicon: Lexicon,
    pub is_live: Vec<bool>,
    pub spellings: Vec<Spelling>,
    pub rarities: Vec<(u32, f32)>,
    pub centre: Vec<f32>,
}

impl TermList {
    pub(crate) fn read(lexicon: &Lexicon, dimensions: usize) -> Result<TermList> {
        let spell = |id| Ok(Spelling::new(lexicon.text(id)?, lexicon.lang()));
        let spellings: Vec<Spelling> =
            (0..lexicon.len()).into_par_iter().map(spell).collect::<Result<_>>()?;
        let (live, mut is_live) = (lexicon.live()?, vec![false; spellings.len()]);
        live.iter().for_each(|&id| is_live[id as usize] = true);
        Ok(TermList {
            rarities: units::rarities(live.iter().map(|&id| &spellings[id as usize])),
            centre: metric::centre(lexicon, &live, dimensions)?,
            lexicon: lexicon.clone(),
            is_live,

            spellings,
        })
    }
}
