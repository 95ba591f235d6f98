//! Typed views of a [`BlockFile`]'s sections. A position out of range is damage, not a panic.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;

use super::blocks::{BlockFile, BlockWriter, Shared};
use crate::error::{Error, Result};

/// A section of equal-sized items.
#[derive(Clone, Debug)]
pub(crate) struct Array<T> {
    file: Arc<BlockFile>,
    start: usize,
    len: usize,
    item: PhantomData<T>,
}

impl<T: Pod> Array<T> {
    pub fn open(file: &Arc<BlockFile>, name: &str) -> Result<Array<T>> {
        let bytes = file.locate(name)?;
        Ok(Array {
            file: file.clone(),
            start: bytes.start,
            len: bytes.len() / size_of::<T>(),
            item: PhantomData,
        })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    fn bytes(&self, items: Range<usize>) -> Range<usize> {
        self.start + items.start * size_of::<T>()..self.start + items.end * size_of::<T>()
    }

    #[inline]
    pub fn slice(&self, items: Range<usize>) -> Result<&[T]> {
        if items.start > items.end || items.end > self.len {
            return Err(self.damaged("a position lies outside its table"));
        }
        Ok(bytemuck::cast_slice(self.file.read(self.bytes(items))?))
    }

    #[inline]
    pub fn get(&self, at: usize) -> Result<T> {
        Ok(self.slice(at..at + 1)?[0])
    }

    pub(super) fn share(&self, items: Range<usize>) -> Result<Shared> {
        self.slice(items.clone())?;
        self.file.share(self.bytes(items))
    }

    pub fn all(&self) -> Result<&[T]> {
        self.slice(0..self.len)
    }

    #[inline]
    pub(super) fn prefetch(&self, items: Range<usize>) {
        self.file.prefetch(self.bytes(items));
    }

    /// The positions of the items with this key, in an array sorted by it. Reads O(log n) blocks.
    pub fn equal_range<K: Ord>(&self, wanted: K, key: impl Fn(T) -> K) -> Result<Range<usize>> {
        let (mut start, mut high) = (0, self.len);
        while start < high {
            let middle = start.midpoint(high);
            if key(self.get(middle)?) < wanted {
                start = middle + 1;
            } else {
                high = middle;
            }
        }
        let mut end = start;
        while end < self.len && key(self.get(end)?) == wanted {
            end += 1;
        }
        Ok(start..end)
    }

    #[cold]
    pub(super) fn damaged(&self, what: &str) -> Error {
        self.file.damaged(what)
    }
}

/// Lists of any length, one for each row: a section of items and one of where each list starts.
#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    starts: Array<u64>,
    items: Array<T>,
}

impl<T: Pod> Lists<T> {
    pub fn write<'a>(
        out: &mut BlockWriter,
        name: &str,
        lists: impl IntoIterator<Item = &'a [T]>,
    ) -> Result<()> {
        let (mut starts, mut end) = (vec![0], 0);
        let counted = lists.into_iter().inspect(|list| {
            end += list.len() as u64;
            starts.push(end);
        });
        out.section_from(name, counted)?;
        out.section(format!("{name}.starts"), &starts)
    }

    pub fn open(file: &Arc<BlockFile>, name: &str) -> Result<Lists<T>> {
        Ok(Lists {
            starts: Array::open(file, &format!("{name}.starts"))?,
            items: Array::open(file, name)?,
        })
    }

    pub fn len(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    #[inline]
    pub fn get(&self, row: usize) -> Result<&[T]> {
        let bounds = self.starts.slice(row..row + 2)?;
        self.items.slice(bounds[0] as usize..bounds[1] as usize)
    }

    pub(super) fn damaged(&self, what: &str) -> Error {
        self.items.damaged(what)
    }
}

impl Lists<u8> {
    pub fn text(&self, row: usize) -> Result<&str> {
        str::from_utf8(self.get(row)?).map_err(|_| self.damaged("a text is not UTF-8"))
    }
}
