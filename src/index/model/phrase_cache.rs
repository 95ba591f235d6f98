//! The vectors of the phrases that were asked for lately and are not stored.

use std::sync::{Mutex, MutexGuard, PoisonError};

use lru::LruCache;

use super::vectors;
use crate::encode::Encoder;
use crate::error::Result;
use crate::math::Vector;
use crate::store::{VectorKey, vector_key};
use crate::term::Lang;

pub(crate) const DEFAULT_CAPACITY: usize = 4096;

/// A [`VectorKey`] leaves out the language's variant, which the encoder is given. `None` is a phrase
/// that the encoder does not know.
type CachedVectors = LruCache<(Lang, VectorKey), Option<Vector>>;

/// Keys are hashes, so an entry's size does not depend on its phrase.
#[derive(Debug)]
pub(super) struct PhraseCache {
    pub capacity: usize,
    entries: Mutex<CachedVectors>,
}

impl PhraseCache {
    pub fn new(capacity: usize) -> PhraseCache {
        // A bounded `LruCache` would allocate all of its room when the index opens.
        PhraseCache { capacity, entries: Mutex::new(LruCache::unbounded()) }
    }

    /// A vector for each phrase. The lock is not held while the encoder runs.
    pub fn encode(
        &self,
        encoder: &dyn Encoder,
        lang: &Lang,
        phrases: &[&str],
    ) -> Result<Vec<Option<Vector>>> {
        let keys: Vec<_> =
            phrases.iter().map(|phrase| (lang.clone(), vector_key(lang, phrase))).collect();
        let mut found: Vec<_> = keys.iter().map(|key| self.entries().get(key).cloned()).collect();
        let missing: Vec<usize> = (0..found.len()).filter(|&at| found[at].is_none()).collect();
        if !missing.is_empty() {
            let new: Vec<&str> = missing.iter().map(|&at| phrases[at]).collect();
            for (at, vector) in missing.into_iter().zip(vectors::encode(encoder, lang, &new)?) {
                let mut entries = self.entries();
                entries.put(keys[at].clone(), vector.clone());
                if entries.len() > self.capacity {
                    entries.pop_lru();
                }
                found[at] = Some(vector);
            }
        }
        Ok(found.into_iter().map(Option::flatten).collect())
    }

    fn entries(&self) -> MutexGuard<'_, CachedVectors> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
