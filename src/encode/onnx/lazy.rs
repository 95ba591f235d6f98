//! Loading once, where loading can fail.

use std::sync::{Mutex, OnceLock, PoisonError};

use crate::error::Result;

/// A value that one thread loads while the others wait. A failure is not remembered.
pub(crate) struct Lazy<T> {
    value: OnceLock<T>,
    loading: Mutex<()>,
}

impl<T> Lazy<T> {
    pub const fn new() -> Lazy<T> {
        Lazy { value: OnceLock::new(), loading: Mutex::new(()) }
    }

    pub fn get_or_load(&self, load: impl FnOnce() -> Result<T>) -> Result<&T> {
        if let Some(value) = self.value.get() {
            return Ok(value);
        }
        let _loading = self.loading.lock().unwrap_or_else(PoisonError::into_inner);
        match self.value.get() {
            Some(value) => Ok(value),
            None => load().map(|value| self.value.get_or_init(|| value)),
        }
    }
}
