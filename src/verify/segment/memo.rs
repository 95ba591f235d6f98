//! What has been worked out for each word or term, for the length of one check.

use std::sync::{PoisonError, RwLock};

use rustc_hash::FxHashMap;

use crate::error::Result;

pub(super) struct TextMemo<V>(RwLock<FxHashMap<String, V>>);

impl<V> Default for TextMemo<V> {
    fn default() -> Self {
        TextMemo(RwLock::default())
    }
}

impl<V: Clone> TextMemo<V> {
    pub fn get(&self, text: &str, work_out: impl FnOnce() -> V) -> V {
        self.known(text).unwrap_or_else(|| self.keep(text, work_out()))
    }

    pub fn try_get(&self, text: &str, work_out: impl FnOnce() -> Result<V>) -> Result<V> {
        self.known(text).map_or_else(|| Ok(self.keep(text, work_out()?)), Ok)
    }

    fn known(&self, text: &str) -> Option<V> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(text).cloned()
    }

    /// No lock is held during the work, so two threads may both do it. They get the same value.
    fn keep(&self, text: &str, value: V) -> V {
        let mut known = self.0.write().unwrap_or_else(PoisonError::into_inner);
        known.insert(text.to_owned(), value.clone());
        value
    }
}
