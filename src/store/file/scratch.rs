//! A writer's growing tables, which move from the heap to temporary files once a budget is spent.

use std::fs::File;
use std::io::{self, Read};
use std::ops::{Deref, DerefMut};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bytemuck::Pod;
use memmap2::MmapMut;

/// A table this small is not worth a file.
const LEAST_SPILLED: usize = 4096;
/// tantivy's writer gets one part in so many, and the tables share the rest.
const TERM_INDEX_SHARE: usize = 4;

/// The heap that the tables of one writer share. The default has no limit.
#[derive(Clone, Debug, Default)]
pub(crate) struct Budget(Option<Arc<Allowance>>);

#[derive(Debug)]
struct Allowance {
    bytes: usize,
    used: AtomicUsize,
    /// Where tables spill. The system's temporary folder is often memory itself.
    folder: PathBuf,
}

impl Budget {
    pub fn new(bytes: usize, folder: PathBuf) -> Budget {
        Budget(Some(Arc::new(Allowance { bytes, used: AtomicUsize::new(0), folder })))
    }

    /// The bytes that tantivy may hold before it must write a part of its index.
    pub fn for_term_index(&self) -> usize {
        self.0.as_ref().map_or(usize::MAX, |allowance| allowance.bytes / TERM_INDEX_SHARE)
    }

    /// The folder to spill to, if the tables have no room for so many bytes more.
    fn overflow(&self, bytes: usize) -> Option<&PathBuf> {
        let Allowance { bytes: limit, used, folder } = self.0.as_deref()?;
        (used.load(Ordering::Relaxed) + bytes > limit - self.for_term_index()).then_some(folder)
    }

    fn exchange(&self, released: usize, taken: usize) {
        if let Some(allowance) = &self.0 {
            allowance.used.fetch_add(taken, Ordering::Relaxed);
            allowance.used.fetch_sub(released, Ordering::Relaxed);
        }
    }
}

/// A `Vec` that may lie in a mapped file, which the system can write out when memory is short.
///
/// If the disk refuses, the table stays on the heap: the commit's own files will report the cause.
#[derive(Debug, Default)]
pub(crate) struct Scratch<T> {
    /// Empty once the table has spilled.
    heap: Vec<T>,
    spilled: Option<Spill>,
    len: usize,
    budget: Budget,
}

/// A file that the system removes, so that not even a killed process leaves it behind.
#[derive(Debug)]
struct Spill {
    /// `None` once the table is complete.
    file: Option<File>,
    map: MmapMut,
}

impl Spill {
    /// Zeros are written out, since a full disk under a sparse map would end the process.
    fn grow(mut file: File, bytes: usize) -> io::Result<Spill> {
        let missing = (bytes as u64).saturating_sub(file.metadata()?.len());
        io::copy(&mut io::repeat(0).take(missing), &mut file)?;
        // SAFETY: no other process can open the file, and it never shrinks.
        Ok(Spill { map: unsafe { MmapMut::map_mut(&file) }?, file: Some(file) })
    }
}

impl<T: Pod> Scratch<T> {
    pub fn new(budget: &Budget) -> Scratch<T> {
        Scratch { heap: Vec::new(), spilled: None, len: 0, budget: budget.clone() }
    }

    pub fn zeroed(budget: &Budget, len: usize) -> Scratch<T> {
        let mut table = Scratch::new(budget);
        table.lengthen(len);
        table
    }

    pub fn push(&mut self, item: T) {
        self.extend_from_slice(&[item]);
    }

    pub fn extend_from_slice(&mut self, items: &[T]) {
        let start = self.len;
        self.lengthen(start + items.len());
        self[start..].copy_from_slice(items);
    }

    /// Gives up the descriptor of a table that will not grow, since a process may hold few.
    pub fn completed(mut self) -> Scratch<T> {
        if let Some(spill) = &mut self.spilled {
            spill.file = None;
        }
        self
    }

    fn lengthen(&mut self, len: usize) {
        let spilled = self.spilled.as_ref().map(|spill| spill.map.len() / size_of::<T>());
        let capacity = spilled.unwrap_or(self.heap.capacity());
        if len > capacity {
            self.reallocate(len.max(capacity + capacity / 2));
        }
        if self.spilled.is_none() {
            self.heap.resize(len, T::zeroed());
        }
        self.len = len;
    }

    fn reallocate(&mut self, capacity: usize) {
        let (held, bytes) = (self.heap.capacity() * size_of::<T>(), capacity * size_of::<T>());
        let file = match &self.spilled {
            Some(spill) => spill.file.as_ref().map(File::try_clone),
            None if bytes < LEAST_SPILLED => None,
            None => self.budget.overflow(bytes - held).map(tempfile::tempfile_in),
        };
        match file.and_then(|file| Spill::grow(file.ok()?, bytes).ok()) {
            Some(mut spill) => {
                let moved = std::mem::take(&mut self.heap);
                spill.map[..size_of_val(&moved[..])].copy_from_slice(bytemuck::cast_slice(&moved));
                self.spilled = Some(spill);
            }
            None => {
                if self.spilled.is_some() {
                    (self.heap, self.spilled) = (self.to_vec(), None);
                }
                self.heap.reserve_exact(capacity - self.len);
            }
        }
        self.budget.exchange(held, self.heap.capacity() * size_of::<T>());
    }
}

impl<T: Pod> Deref for Scratch<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.spilled {
            Some(spill) => bytemuck::cast_slice(&spill.map[..self.len * size_of::<T>()]),
            None => &self.heap,
        }
    }
}

impl<T: Pod> DerefMut for Scratch<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.spilled {
            Some(spill) => bytemuck::cast_slice_mut(&mut spill.map[..self.len * size_of::<T>()]),
            None => &mut self.heap,
        }
    }
}

// SAFETY: the items are on the heap or in a map, and stay there when a `Scratch` moves.
unsafe impl<T: Pod> stable_deref_trait::StableDeref for Scratch<T> {}

impl<T> Drop for Scratch<T> {
    fn drop(&mut self) {
        self.budget.exchange(self.heap.capacity() * size_of::<T>(), 0);
    }
}

/// Lists of any length, one for each row.
#[derive(Debug, Default)]
pub(crate) struct ScratchLists<T> {
    items: Scratch<T>,
    ends: Scratch<u64>,
}

impl<T: Pod> ScratchLists<T> {
    pub fn new(budget: &Budget) -> ScratchLists<T> {
        ScratchLists { items: Scratch::new(budget), ends: Scratch::new(budget) }
    }

    pub fn push(&mut self, list: &[T]) {
        self.items.extend_from_slice(list);
        self.ends.push(self.items.len() as u64);
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, row: usize) -> &[T] {
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.items[start as usize..self.ends[row] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        (0..self.len()).map(|row| self.get(row))
    }
}

impl ScratchLists<u8> {
    pub fn text(&self, row: usize) -> &str {
        str::from_utf8(self.get(row)).expect("only rows that were pushed as text are read so")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn used(budget: &Budget) -> usize {
        budget.0.as_ref().unwrap().used.load(Ordering::Relaxed)
    }

    #[test]
    fn tables_keep_their_items_and_stay_within_the_budget() {
        let folder = tempfile::tempdir().unwrap();
        let budget = Budget::new(100_000, folder.path().to_owned());
        let mut tables = [Scratch::new(&budget), Scratch::new(&budget)];
        for number in 0..50_000u32 {
            tables.iter_mut().for_each(|table| table.push(number));
            assert!(used(&budget) <= 75_000);
        }
        tables[0][7] = 0;
        assert_eq!(tables[0][6..9], [6, 0, 8]);
        assert!(tables[1].iter().copied().eq(0..50_000));
        assert_eq!(used(&budget), 0);
    }

    #[test]
    fn a_table_that_cannot_spill_loses_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let budget = Budget::new(0, folder.path().join("missing"));
        let mut table = Scratch::new(&budget);
        (0..5000u32).for_each(|number| table.push(number));
        assert!(table.iter().copied().eq(0..5000));
        drop(table);
        assert_eq!(used(&budget), 0);
    }
}
