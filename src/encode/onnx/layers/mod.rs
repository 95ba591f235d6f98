//! Runs the transformer layers of an int8 graph on termbridge's own kernels, for x86-64.
//!
//! ONNX Runtime's products are near the processor's limit, but it spends over a third of its time
//! between them, and takes phrases of only one length at a time. Here each row is finished while it is
//! in the cache, and one pass over the weights serves phrases of any lengths.

#![cfg_attr(
    not(target_arch = "x86_64"),
    allow(dead_code, reason = "no kernel is for this processor")
)]

mod attention;
mod forward;
mod product;
mod read;
mod register;
mod rows;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(super) use self::forward::Layers;
use self::forward::Loader;
pub(super) use self::read::Depth;
use self::read::StoredLayers;
use super::graph_file::GraphFile;

/// Returns `None` if no kernel serves this processor or this graph.
pub(super) fn load(graph: &GraphFile, depth: Depth<'_>) -> Option<Box<dyn Layers>> {
    // A benchmark passes over the best kernels, to time those of older processors.
    let passed_over =
        std::env::var("TERMBRIDGE_SKIP_KERNELS").ok().filter(|_| cfg!(feature = "bench"));
    let load =
        supported().into_iter().nth(passed_over.and_then(|n| n.parse().ok()).unwrap_or(0))?;
    Some(load(&StoredLayers::read(graph, depth)?))
}

/// The layers on each kernel that can run here.
#[cfg(all(test, feature = "fetch"))]
pub(super) fn on_every_kernel(graph: &GraphFile, depth: Depth<'_>) -> Vec<Box<dyn Layers>> {
    let stored = StoredLayers::read(graph, depth).unwrap();
    supported().iter().map(|load| load(&stored)).collect()
}

/// The kernels that can run here, fastest first.
fn supported() -> Vec<Loader> {
    #[cfg(target_arch = "x86_64")]
    if cfg!(any(optimised, test)) {
        return x86::supported();
    }
    Vec::new()
}
