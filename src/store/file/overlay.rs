//! A value for each term, where a later segment overrides an earlier one.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytemuck::Pod;

use crate::error::Result;
use crate::store::{Array, BlockFile, BlockWriter, TermId};

#[derive(Clone, Debug)]
pub(crate) struct Overlay<T> {
    /// Newest first. A layer without ids has a value for every id from zero up.
    layers: Vec<(Option<Array<TermId>>, Array<T>)>,
}

/// Takes a value for every id from zero up.
impl<T> FromIterator<T> for Overlay<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Overlay<T> {
        Overlay { layers: vec![(None, values.into_iter().collect())] }
    }
}

impl<T: Pod> Overlay<T> {
    /// Writes the newest layer.
    pub fn save(&self, out: &mut BlockWriter, name: &str) -> Result<()> {
        let Some((ids, values)) = self.layers.first() else { return Ok(()) };
        if let Some(ids) = ids {
            ids.save(out, &format!("{name}.ids"))?;
        }
        values.save(out, name)
    }

    /// Puts a new layer on top.
    pub fn revise(&mut self, values: BTreeMap<TermId, T>) {
        let ids = values.keys().copied().collect();
        self.layers.insert(0, (Some(ids), values.into_values().collect()));
    }

    /// Makes one layer of the newest and so many below it, all of which must be revisions.
    pub fn fold(&mut self, below: usize) -> Result<()> {
        let mut values = BTreeMap::new();
        for (ids, layer) in self.layers.drain(..self.layers.len().min(below + 1)).rev() {
            let ids = ids.as_ref().map(Array::all).transpose()?.unwrap_or_default();
            values.extend(ids.iter().copied().zip(layer.all()?.iter().copied()));
        }
        self.revise(values);
        Ok(())
    }

    /// `files` are oldest first.
    pub fn open(files: &[Arc<BlockFile>], name: &str) -> Result<Overlay<T>> {
        let (ids, mut layers) = (format!("{name}.ids"), Vec::new());
        for file in files.iter().rev().filter(|file| file.has(name)) {
            layers.push((Array::open_optional(file, &ids)?, Array::open(file, name)?));
        }
        Ok(Overlay { layers })
    }

    pub fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    /// Whether a revision has a value for the term.
    pub fn is_revised(&self, id: TermId) -> Result<bool> {
        for ids in self.layers.iter().filter_map(|(ids, _)| ids.as_ref()) {
            if !ids.equal_range(id, |id| id)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn get(&self, id: TermId) -> Result<Option<T>> {
        for (ids, values) in &self.layers {
            let at = match ids {
                Some(ids) => ids.equal_range(id, |id| id)?.next(),
                None => Some(id as usize).filter(|&at| at < values.len()),
            };
            if let Some(at) = at {
                return values.get(at).map(Some);
            }
        }
        Ok(None)
    }
}
