//! The lowest layer of a graph that is being built.

use rustc_hash::FxHashMap;

use super::walk::GroundLayer;
use crate::error::Result;
use crate::math::prefetch;
use crate::store::file::scratch::{Budget, Scratch};

/// Each row's links, in slots of one size.
pub(super) struct Ground {
    /// A row's number of links, and then those.
    slots: Scratch<u32>,
    stride: usize,
    /// The few rows that have outgrown their slot.
    crowded: FxHashMap<u32, Vec<u32>>,
}

impl Ground {
    pub fn new(rows: u32, usual_most: usize, budget: &Budget) -> Ground {
        let stride = 1 + usual_most;
        let slots = Scratch::zeroed(budget, rows as usize * stride);
        Ground { slots, stride, crowded: FxHashMap::default() }
    }

    pub fn len(&self) -> u32 {
        (self.slots.len() / self.stride) as u32
    }

    #[inline]
    pub fn links(&self, row: u32) -> &[u32] {
        let slot = &self.slots[row as usize * self.stride..][..self.stride];
        slot[1..].get(..slot[0] as usize).unwrap_or_else(|| &self.crowded[&row])
    }

    pub fn set(&mut self, row: u32, links: &[u32]) {
        let slot = &mut self.slots[row as usize * self.stride..][..self.stride];
        slot[0] = links.len() as u32;
        match slot[1..].get_mut(..links.len()) {
            Some(room) => room.copy_from_slice(links),
            None => _ = self.crowded.insert(row, links.to_vec()),
        }
    }

    pub fn add(&mut self, row: u32, link: u32) {
        self.set(row, &[self.links(row), &[link]].concat());
    }
}

impl GroundLayer for Ground {
    #[inline]
    fn links(&self, row: u32) -> Result<&[u32]> {
        Ok(Ground::links(self, row))
    }

    #[inline]
    fn prefetch(&self, row: u32) {
        prefetch(&self.slots[row as usize * self.stride..][..1]);
    }
}
