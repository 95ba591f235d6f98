//! A value for each term, where a later segment overrides an earlier one.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytemuck::Pod;

use super::TermId;
use super::blocks::{BlockFile, BlockWriter};
use super::tables::Array;
use crate::error::Result;

#[derive(Clone, Debug)]
pub(crate) struct Overlay<T> {
    /// Newest first. A layer without ids has a value for every id from zero up.
    layers: Vec<(Option<Array<TermId>>, Array<T>)>,
}

impl<T: Pod> Overlay<T> {
    pub fn write(out: &mut BlockWriter, name: &str, values: &BTreeMap<TermId, T>) -> Result<()> {
        let ids: Vec<TermId> = values.keys().copied().collect();
        if ids.last().is_some_and(|&last| last as usize >= ids.len()) {
            out.section(format!("{name}.ids"), &ids)?;
        }
        out.section(name, &values.values().copied().collect::<Vec<T>>())
    }

    /// `files` are oldest first.
    pub fn open(files: &[Arc<BlockFile>], name: &str) -> Result<Overlay<T>> {
        let ids = format!("{name}.ids");
        let layer = |file: &Arc<BlockFile>| {
            Ok((
                file.has(&ids).then(|| Array::open(file, &ids)).transpose()?,
                Array::open(file, name)?,
            ))
        };
        Ok(Overlay {
            layers: files
                .iter()
                .rev()
                .filter(|file| file.has(name))
                .map(layer)
                .collect::<Result<_>>()?,
        })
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
