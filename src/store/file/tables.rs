//! Typed views of a [`BlockFile`]'s sections. A position out of range is damage, not a panic.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;

use super::blocks::{BlockFile, BlockWriter};
use crate::error::{Error, ErrorKind, Result};
use crate::math::prefetch;

/// Equal-sized items: a section of a file, or a table that is still being worked out.
#[derive(Clone, Debug)]
pub(crate) struct Array<T> {
    items: Items<T>,
    len: usize,
}

#[derive(Clone, Debug)]
enum Items<T> {
    Stored { file: Arc<BlockFile>, start: usize },
    InMemory(Arc<[T]>),
}

impl<T> FromIterator<T> for Array<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Array<T> {
        let items: Arc<[T]> = items.into_iter().collect();
        Array { len: items.len(), items: Items::InMemory(items) }
    }
}

impl<T> Default for Array<T> {
    fn default() -> Array<T> {
        Array::from_iter([])
    }
}

impl<T: Pod> Array<T> {
    pub fn open(file: &Arc<BlockFile>, name: &str) -> Result<Array<T>> {
        let bytes = file.locate(name)?;
        let items = Items::Stored { file: file.clone(), start: bytes.start };
        Ok(Array { items, len: bytes.len() / size_of::<T>() })
    }

    /// Opens a section that a file need not have.
    pub fn open_optional(file: &Arc<BlockFile>, name: &str) -> Result<Option<Array<T>>> {
        file.has(name).then(|| Array::open(file, name)).transpose()
    }

    pub fn save(&self, out: &mut BlockWriter, name: &str) -> Result<()> {
        out.section(name, self.all()?)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    fn bytes(start: usize, items: Range<usize>) -> Range<usize> {
        start + items.start * size_of::<T>()..start + items.end * size_of::<T>()
    }

    #[inline(always)]
    pub fn slice(&self, range: Range<usize>) -> Result<&[T]> {
        if range.start > range.end || range.end > self.len {
            return Err(self.damaged("a position lies outside its table"));
        }
        Ok(match &self.items {
            Items::Stored { file, start } => {
                bytemuck::cast_slice(file.read(Self::bytes(*start, range))?)
            }
            Items::InMemory(items) => &items[range],
        })
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> Result<T> {
        Ok(self.slice(at..at + 1)?[0])
    }

    pub fn all(&self) -> Result<&[T]> {
        self.slice(0..self.len)
    }

    #[inline]
    pub(crate) fn prefetch(&self, items: Range<usize>) {
        match &self.items {
            Items::Stored { file, start } => file.prefetch(Self::bytes(*start, items)),
            Items::InMemory(all) => prefetch(all.get(items).unwrap_or_default()),
        }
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
    pub(crate) fn damaged(&self, what: &str) -> Error {
        match &self.items {
            Items::Stored { file, .. } => file.damaged(what),
            Items::InMemory(_) => Error::new(ErrorKind::Corrupt, what),
        }
    }
}

/// Lists of any length, one for each row: a section of items and one of where each list starts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lists<T> {
    starts: Array<u64>,
    items: Array<T>,
}

impl<T, L: IntoIterator<Item = T>> FromIterator<L> for Lists<T> {
    fn from_iter<I: IntoIterator<Item = L>>(lists: I) -> Lists<T> {
        let (mut starts, mut items) = (vec![0], Vec::new());
        for list in lists {
            items.extend(list);
            starts.push(items.len() as u64);
        }
        Lists { starts: starts.into_iter().collect(), items: items.into_iter().collect() }
    }
}

impl<T: Pod> Lists<T> {
    pub fn save(&self, out: &mut BlockWriter, name: &str) -> Result<()> {
        self.items.save(out, name)?;
        self.starts.save(out, &format!("{name}.starts"))
    }

    pub fn write<'a>(
        out: &mut BlockWriter,
        name: &str,
        lists: impl IntoIterator<Item = &'a [T]>,
    ) -> Result<()> {
        let (mut starts, mut end) = (vec![0], 0);
        for list in lists {
            out.extend_section(list)?;
            end += list.len() as u64;
            starts.push(end);
        }
        out.end_section(name)?;
        out.section(format!("{name}.starts"), &starts)
    }

    pub fn open(file: &Arc<BlockFile>, name: &str) -> Result<Lists<T>> {
        let starts = Array::open(file, &format!("{name}.starts"))?;
        Ok(Lists { starts, items: Array::open(file, name)? })
    }

    pub fn len(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    pub fn item_count(&self) -> usize {
        self.items.len()
    }

    /// The items of all rows.
    pub fn items(&self) -> Result<&[T]> {
        self.items.all()
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> Result<&[T]> {
        let bounds = self.starts.slice(row..row + 2)?;
        self.items.slice(bounds[0] as usize..bounds[1] as usize)
    }

    #[inline]
    pub fn prefetch_start(&self, row: usize) {
        self.starts.prefetch(row..row + 1);
    }

    /// The lists of many rows. In a large table this is quicker than a `get` of each when it is
    /// needed, since all of them are fetched from memory at once.
    pub fn get_all(&self, rows: impl ExactSizeIterator<Item = usize> + Clone) -> Result<Vec<&[T]>> {
        rows.clone().for_each(|row| self.prefetch_start(row));
        let mut lists = Vec::with_capacity(rows.len());
        for row in rows {
            let list = self.get(row)?;
            prefetch(list);
            lists.push(list);
        }
        Ok(lists)
    }
}

impl Lists<u8> {
    pub fn text(&self, row: usize) -> Result<&str> {
        str::from_utf8(self.get(row)?).map_err(|_| self.items.damaged("a text is not UTF-8"))
    }
}
