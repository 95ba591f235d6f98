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

use self::read::StoredLayers;
use super::graph_file::GraphFile;

/// A graph's layers, with their weights laid out for this processor.
pub(super) trait Layers: Send + Sync {
    /// The last states of some phrases' tokens, given as `vectors`, one phrase after another. If the
    /// graph [reads only first tokens](Self::is_first_only), each phrase has one state.
    fn states(&self, vectors: &[f32], lengths: &[usize]) -> Vec<f32>;

    fn is_first_only(&self) -> bool;

    /// The most tokens that a phrase may have.
    fn positions(&self) -> usize;
}

type Loader = fn(&StoredLayers<'_>) -> Box<dyn Layers>;

/// Which of a graph's layers are run.
#[derive(Clone, Copy)]
pub(super) enum Depth<'a> {
    All,
    /// So many, on phrases without their two markers. Those have these vectors, and see only each other.
    Early {
        layers: usize,
        markers: &'a [f32],
    },
}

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
    if !cfg!(unoptimised) {
        return x86::supported();
    }
    Vec::new()
}
