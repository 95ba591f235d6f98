//! A query or a stored term, ready to be compared with the terms of another language.

use crate::error::Result;
use crate::math::{Scored, Vector, VectorRef};
use crate::store::{Lexicon, Search, TermId};
use crate::term::{Lang, Spelling};

#[derive(Clone, Debug)]
pub(crate) struct Phrase {
    pub text: String,
    pub spelling: Spelling,
    pub vector: Option<Vector>,
    /// The stored term that the phrase is. Its own training pair is left out when it is ranked.
    pub id: Option<TermId>,
    /// Stored spellings and inflections of the phrase, which do not compete with it.
    pub variants: Vec<TermId>,
}

impl Phrase {
    pub fn new(text: &str, lang: &Lang, vector: Option<Vector>) -> Phrase {
        let spelling = Spelling::new(text, lang);
        Phrase { text: text.to_owned(), spelling, vector, id: None, variants: Vec::new() }
    }

    pub fn stored(lexicon: &Lexicon, id: TermId) -> Result<Phrase> {
        let vector = lexicon.vector(id)?.map(VectorRef::to_owned);
        Ok(Phrase { id: Some(id), ..Phrase::new(lexicon.text(id)?, lexicon.lang(), vector) })
    }

    pub fn is_variant(&self, id: TermId) -> bool {
        self.id == Some(id) || self.variants.contains(&id)
    }

    /// The cosine of the two vectors or, where one is unknown, of the two sets of n-grams.
    pub fn similarity(&self, lexicon: &Lexicon, id: TermId) -> Result<f32> {
        Ok(match self.vector.as_ref().zip(lexicon.vector(id)?) {
            Some((own, other)) => own.view().dot(other),
            None => self.spelling.similarity(&Spelling::new(lexicon.text(id)?, lexicon.lang())),
        })
    }

    /// The accepted terms that share the most rare n-grams with this phrase.
    pub fn spelt_alike(
        &self,
        lexicon: &Lexicon,
        limit: usize,
        accept: &impl Fn(TermId) -> Result<bool>,
    ) -> Result<Vec<Scored>> {
        let grams: Vec<_> = self.spelling.grams.iter().map(|gram| (gram.key, 1.0)).collect();
        lexicon.sharing(&grams, limit, accept)
    }

    /// The most similar accepted terms, best first.
    pub fn neighbours(
        &self,
        lexicon: &Lexicon,
        search: Search,
        accept: &impl Fn(TermId) -> Result<bool>,
    ) -> Result<Vec<Scored>> {
        if let Some(vector) = &self.vector {
            return lexicon.nearest(vector.view(), search, accept);
        }
        let mut alike = self.spelt_alike(lexicon, search.limit, accept)?;
        for Scored { id, score } in &mut alike {
            *score = self.similarity(lexicon, *id)?;
        }
        alike.sort_by(|a, b| b.cmp(a));
        Ok(alike)
    }
}
