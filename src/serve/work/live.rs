//! The index at its latest commit, with the pairs of languages that were asked for.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use lru::LruCache;

use crate::error::Result;
use crate::index::{Index, Pair, Snapshot, language};
use crate::search::Expander;
use crate::term::Lang;

/// A caller may name any source language, so there must be a bound.
const MOST_DIRECTIONS: NonZeroUsize = NonZeroUsize::new(64).unwrap();

pub struct LiveIndex {
    pub index: Index,
    view: RwLock<Arc<CommitView>>,
    /// Whoever has reloaded must find the new view in place, though another thread made it.
    reloading: Mutex<()>,
    is_behind: AtomicBool,
}

/// One commit. A request keeps to one view.
pub struct CommitView {
    pub snapshot: Snapshot,
    directions: Mutex<LruCache<DirectionKey, Arc<ServedPair>>>,
}

/// From, to, and the subject field. A search may leave its source to be found.
type DirectionKey = (Option<Lang>, Lang, Option<String>);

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
        let view = RwLock::new(CommitView::new(index.snapshot()));
        LiveIndex { index, view, reloading: Mutex::default(), is_behind: AtomicBool::new(false) }
    }

    /// Whether the last reload failed, so that an earlier commit is being served.
    pub fn is_behind(&self) -> bool {
        self.is_behind.load(Ordering::Relaxed)
    }

    pub fn view(&self) -> Arc<CommitView> {
        self.view.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Moves on to the latest commit. A new model is loaded before any request meets it.
    pub fn reload(&self) -> Result<()> {
        let _turn = self.reloading.lock().unwrap_or_else(PoisonError::into_inner);
        let reloaded = self.index.reload();
        self.is_behind.store(reloaded.is_err(), Ordering::Relaxed);
        if !reloaded? {
            return Ok(());
        }
        let (old, snapshot) = (self.view(), self.index.snapshot());
        let warmed =
            if snapshot.model() == old.snapshot.model() { Ok(()) } else { self.index.warm_up() };
        *self.view.write().unwrap_or_else(PoisonError::into_inner) = CommitView::new(snapshot);
        warmed
    }
}

impl CommitView {
    fn new(snapshot: Snapshot) -> Arc<CommitView> {
        Arc::new(CommitView { snapshot, directions: Mutex::new(LruCache::new(MOST_DIRECTIONS)) })
    }

    pub fn pair(&self, from: &str, to: &str, subject: Option<&str>) -> Result<Arc<ServedPair>> {
        self.direction(Some(language(from)?), to, subject)
    }

    /// A pair to search through, whose source may be `auto`.
    pub fn search_pair(&self, from: &str, to: &str) -> Result<Arc<ServedPair>> {
        self.direction((from != Pair::AUTO).then(|| language(from)).transpose()?, to, None)
    }

    fn direction(
        &self,
        from: Option<Lang>,
        to: &str,
        subject: Option<&str>,
    ) -> Result<Arc<ServedPair>> {
        let key = (from, self.snapshot.held(to)?, subject.map(str::to_owned));
        let directions = || self.directions.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = directions().get(&key) {
            return Ok(known.clone());
        }
        let mut pair =
            self.snapshot.pair(key.0.as_ref().map_or(Pair::AUTO, Lang::as_str), &key.1)?;
        if let Some(subject) = subject {
            pair = pair.subject(subject)?;
        }
        let opened = Arc::new(ServedPair { pair, expander: OnceLock::new() });
        directions().put(key, opened.clone());
        Ok(opened)
    }
}
