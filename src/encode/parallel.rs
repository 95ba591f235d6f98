//! Spreads an encoder's work over threads, but never starts rayon's global pool for one query.
//!
//! A process that has started that pool and then forks hangs at the child's first parallel call.

use rayon::prelude::*;

use crate::error::Result;

/// A call with more phrases than this is a batch rather than a query, and may start the pool.
const MOST_IN_A_QUERY: usize = 512;

/// Where a call's phrases are worked on.
#[derive(Clone, Copy)]
pub(super) enum Workers {
    CallingThread,
    Pool,
}

impl Workers {
    pub fn for_phrases(count: usize) -> Workers {
        let is_in_pool = rayon::current_thread_index().is_some();
        if is_in_pool || count > MOST_IN_A_QUERY { Workers::Pool } else { Workers::CallingThread }
    }

    pub fn count(self) -> usize {
        match self {
            Workers::CallingThread => 1,
            Workers::Pool => rayon::current_num_threads(),
        }
    }

    pub fn map<T: Sync, R: Send>(
        self,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Send + Sync,
    ) -> Result<Vec<R>> {
        match self {
            Workers::CallingThread => items.iter().map(work).collect(),
            Workers::Pool => items.par_iter().with_max_len(1).map(work).collect(),
        }
    }
}
