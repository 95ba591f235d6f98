//! Lets a test step in before each write, sync and rename that its thread makes.

use std::cell::RefCell;
use std::io;

type Hook = Box<dyn FnMut() -> io::Result<()>>;

thread_local! {
    static HOOK: RefCell<Option<Hook>> = const { RefCell::new(None) };
}

/// Runs `work`, and calls `hook` before each of its changes. An error takes the change's place.
pub(crate) fn intercept<T>(
    hook: impl FnMut() -> io::Result<()> + 'static,
    work: impl FnOnce() -> T,
) -> T {
    HOOK.set(Some(Box::new(hook)));
    let outcome = work();
    HOOK.set(None);
    outcome
}

pub(super) fn pass() -> io::Result<()> {
    HOOK.with_borrow_mut(|hook| hook.as_mut().map_or(Ok(()), |hook| hook()))
}
