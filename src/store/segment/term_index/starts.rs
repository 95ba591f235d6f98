//! Whether any key starts so, for callers that ask about every word of a long text.

use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use tantivy::termdict::TermDictionary;

/// A field with more keys is never copied into memory.
const MOST_HELD: usize = 100_000;
/// A search of the dictionary costs about as much as copying so many keys.
const KEYS_A_SEARCH: usize = 8;

/// Searches a field's dictionary until that has cost as much as a sorted copy of its keys, which
/// answers some twenty times as fast.
#[derive(Default)]
pub(super) struct KeyStarts {
    searches: AtomicUsize,
    sorted: OnceLock<Vec<Box<[u8]>>>,
}

impl KeyStarts {
    /// The answer, once the keys are in memory.
    pub fn held(&self, start: &[u8]) -> Option<bool> {
        let keys = self.sorted.get()?;
        let next = keys.get(keys.partition_point(|key| &**key < start));
        Some(next.is_some_and(|key| key.starts_with(start)))
    }

    pub fn search(&self, dictionary: &TermDictionary, start: &[u8]) -> io::Result<bool> {
        let count = dictionary.num_terms();
        if count <= MOST_HELD
            && self.searches.fetch_add(1, Ordering::Relaxed) == count / KEYS_A_SEARCH
        {
            let (mut stream, mut keys) = (dictionary.stream()?, Vec::with_capacity(count));
            while stream.advance() {
                keys.push(stream.key().into());
            }
            self.sorted.get_or_init(|| keys);
        }
        let mut keys = dictionary.range().ge(start).into_stream()?;
        Ok(keys.advance() && keys.key().starts_with(start))
    }
}
