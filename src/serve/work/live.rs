//! The index at its latest commit, with the pairs of languages that were asked for.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use lru::LruCache;

use crate::error::Result;
use crate::index::{Index, Pair, Snapshot};
use crate::search::Expander;
use crate::serve::http::refusal::{RefusalKind, Served};
use crate::term::Lang;

/// A caller may name any source language, so there must be a bound.
const MOST_DIRECTIONS: NonZeroUsize = NonZeroUsize::new(64).unwrap();

pub struct LiveIndex {
    pub index: Index,
    view: RwLock<Arc<CommitView>>,
    /// Whoever has reloaded must find the new view in place, though another thread made it.
    reloading: Mutex<()>,
}

/// One commit. A request keeps to one view.
pub struct CommitView {
    pub snapshot: Snapshot,
    /// Counts the commits that the server has seen, from 1.
    pub generation: u64,
    directions: Mutex<LruCache<DirectionKey, Arc<ServedPair>>>,
}

/// From, to, and the subject field.
type DirectionKey = (Lang, Lang, Option<String>);

pub struct ServedPair {
    pub pair: Pair,
    expander: OnceLock<Expander>,
}

impl ServedPair {
    pub fn expander(&self) -> Expander {
        self.expander.get_or_init(|| Expander::new(self.pair.clone())).clone()
    }
}

impl LiveIndex {
    pub fn new(index: Index) -> LiveIndex {
        let view = RwLock::new(CommitView::new(index.snapshot(), 1));
        LiveIndex { index, view, reloading: Mutex::default() }
    }

    pub fn view(&self) -> Arc<CommitView> {
        self.view.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Moves on to the latest commit. A new model is loaded before any request meets it.
    pub fn reload(&self) -> Result<()> {
        let _turn = self.reloading.lock().unwrap_or_else(PoisonError::into_inner);
        if !self.index.reload()? {
            return Ok(());
        }
        let (old, snapshot) = (self.view(), self.index.snapshot());
        let warmed =
            if snapshot.model() == old.snapshot.model() { Ok(()) } else { self.index.warm_up() };
        let new = CommitView::new(snapshot, old.generation + 1);
        *self.view.write().unwrap_or_else(PoisonError::into_inner) = new;
        warmed
    }
}

impl CommitView {
    fn new(snapshot: Snapshot, generation: u64) -> Arc<CommitView> {
        Arc::new(CommitView {
            snapshot,
            generation,
            directions: Mutex::new(LruCache::new(MOST_DIRECTIONS)),
        })
    }

    /// A language that the index has terms in, unless it has none at all.
    pub fn held(&self, tag: &str) -> Served<Lang> {
        let lang = language(tag)?;
        // The library's own message names the index's path.
        self.snapshot.require(&lang).map_err(|_| {
            let held = Vec::from_iter(self.snapshot.term_counts().map(|(held, _)| held.as_str()));
            let held = held.join(", ");
            RefusalKind::UnknownLanguage
                .because(format!("the index has no terms in {lang}; its languages are {held}"))
        })?;
        Ok(lang)
    }

    /// A typo in a tag would add a language to the index, so only a second one may be new.
    pub fn language_to_write(&self, tag: &str) -> Served<Lang> {
        if self.snapshot.term_counts().count() < 2 { language(tag) } else { self.held(tag) }
    }

    pub fn pair(&self, from: &str, to: &str, subject: Option<&str>) -> Served<Arc<ServedPair>> {
        let key = (language(from)?, self.held(to)?, subject.map(str::to_owned));
        let directions = || self.directions.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = directions().get(&key) {
            return Ok(known.clone());
        }
        let pair = self.snapshot.pair(&key.0, &key.1)?;
        let pair = subject.into_iter().try_fold(pair, Pair::subject)?;
        let opened = Arc::new(ServedPair { pair, expander: OnceLock::new() });
        directions().put(key, opened.clone());
        Ok(opened)
    }
}

pub fn language(tag: &str) -> Served<Lang> {
    tag.parse::<Lang>().map_err(|error| RefusalKind::UnknownLanguage.because(error.to_string()))
}
