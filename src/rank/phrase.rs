//! A query or a stored term, ready to be compared with the terms of another language.

use crate::error::Result;
use crate::math::{Scored, Vector, VectorRef};
use crate::store::{Lexicon, Search, TermId};
use crate::term::{Lang, Spelling};

#[derive(Clone, Debug)]
pub(crate) struct Phrase {
    pub spelling: Spelling,
    pub vector: Option<Vector>,
}

impl Phrase {
    pub fn new(text: &str, lang: &Lang, vector: Option<Vector>) -> Phrase {
        Phrase { spelling: Spelling::new(text, lang), vector }
    }

    pub fn stored(lexicon: &Lexicon, id: TermId) -> Result<Phrase> {
        Ok(Phrase::new(
            lexicon.text(id)?,
            lexicon.lang(),
            lexicon.vector(id)?.map(VectorRef::to_owned),
        ))
    }

    /// The cosine of the two vectors or, where one is unknown, of the two sets of n-grams.
    pub fn similarity(&self, lexicon: &Lexicon, id: TermId) -> Result<f32> {
        if let Some((own, other)) = self.vector.as_ref().zip(lexicon.vector(id)?) {
            return Ok(own.view().dot(other));
        }
        let (own, other) =
            (&self.spelling.grams, Spelling::new(lexicon.text(id)?, lexicon.lang()).grams);
        let shared = own.iter().filter(|gram| other.binary_search(gram).is_ok()).count();
        Ok(shared as f32 / ((own.len() * other.len()).max(1) as f32).sqrt())
    }

    /// The accepted terms that share the most rare n-grams with this phrase.
    pub fn spelt_alike(
        &self,
        lexicon: &Lexicon,
        limit: usize,
        accept: &impl Fn(TermId) -> Result<bool>,
    ) -> Result<Vec<Scored>> {
        let grams = &self.spelling.grams;
        let rarity = |frequency: u32| ((lexicon.len() + 1) as f32 / (frequency as f32 + 0.5)).ln();
        let counted =
            grams.iter().zip(lexicon.frequencies(grams)?).filter(|&(_, frequency)| frequency > 0);
        let mut weighted: Vec<_> =
            counted.map(|(&gram, frequency)| (gram, rarity(frequency))).collect();
        weighted.sort_by(|a, b| b.1.total_cmp(&a.1));
        let alike = lexicon.sharing(&weighted, limit, accept)?;
        alike
            .into_iter()
            .map(|Scored { id, .. }| Ok(Scored { id, score: self.similarity(lexicon, id)? }))
            .collect()
    }

    /// The most similar accepted terms, best first.
    pub fn neighbours(
        &self,
        lexicon: &Lexicon,
        search: Search,
        accept: &impl Fn(TermId) -> Result<bool>,
    ) -> Result<Vec<Scored>> {
        match &self.vector {
            Some(vector) => lexicon.nearest(vector.view(), search, accept),
            None => {
                let mut alike = self.spelt_alike(lexicon, search.limit, accept)?;
                alike.sort_by(|a, b| b.cmp(a));
                Ok(alike)
            }
        }
    }
}
