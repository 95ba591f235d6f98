//! Reads what can still be read of a damaged index. It trusts no file to be there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::error::{Error, ErrorKind, Result};
use crate::store::file::disk;
use crate::store::file::kind::FileKind;
use crate::store::ids::RecordId;
use crate::store::manifest::{self, Manifest, PassageEntry, Settings};
use crate::store::segment::records::{self, RecordsHeader};
use crate::store::write::folder::Folder;
use crate::store::{Array, BlockFile, Budget, KnownVectors, Readout};
use crate::term::Record;

pub(crate) struct Salvage {
    pub settings: Settings,
    /// The live ones, oldest first.
    pub records: Vec<Record>,
    pub vectors: KnownVectors,
    pub readout: Option<Readout>,
    /// Those that are whole.
    pub passages: Vec<PassageEntry>,
    /// What could not be saved, in words.
    pub losses: Vec<String>,
}

/// The lines of a records file that pass their checksums.
#[derive(Default)]
struct Remains {
    header: Option<RecordsHeader>,
    records: BTreeMap<RecordId, Record>,
}

impl Remains {
    fn read(path: &Path) -> Result<Remains> {
        let bytes = match disk::map(path, None) {
            Err(error) if error.kind() == ErrorKind::Corrupt => return Ok(Remains::default()),
            mapped => mapped?,
        };
        let header = records::lines(&bytes).next().and_then(records::parse_header);
        header.iter().try_for_each(|header| manifest::check_format(header.format, path))?;
        Ok(Remains {
            header,
            records: records::lines(&bytes).filter_map(records::parse_record).collect(),
        })
    }
}

impl Salvage {
    /// Files that hold more than could be read are copied aside.
    pub fn read(folder: &Folder) -> Result<Salvage> {
        let (index, present) = (folder.path(), folder.parts()?);
        let numbers: BTreeSet<u64> = present.iter().map(|&(number, _)| number).collect();
        let (mut losses, mut passages) = (Vec::new(), Vec::new());
        let (settings, segments, unused) = match Manifest::read(index) {
            Ok(Manifest { settings, segments, passages: listed, .. }) => {
                passages.extend(listed.into_iter().filter(|entry| entry.verify(index).is_ok()));
                (settings, segments.iter().map(|entry| entry.number).collect(), Vec::new())
            }
            Err(error) if error.kind() == ErrorKind::Corrupt => {
                let (settings, segments) = newest_commit(index, &present)?;
                let settings = settings.unwrap_or_else(|| {
                    losses.push(
                        "the choice of model is lost; build the index again, and name the model"
                            .to_owned(),
                    );
                    Settings::default()
                });
                let unused =
                    numbers.iter().copied().filter(|number| !segments.contains(number)).collect();
                (settings, segments, unused)
            }
            Err(error) => return Err(error),
        };

        let listed = Manifest::read(index).map(|manifest| manifest.passages.len());
        let had =
            listed.unwrap_or(present.iter().any(|&(_, part)| part == FileKind::Passages).into());
        if passages.len() < had {
            losses.push("a host's passages are lost; harvest them again".to_owned());
        }

        let (mut records, mut vectors) = (BTreeMap::new(), KnownVectors::new(&Budget::default()));
        let (mut troubles, mut readout) = (Vec::new(), None);
        for number in segments {
            let Remains { header, records: read } =
                Remains::read(&FileKind::Records.path(index, number))?;
            let outline = header.map(|header| (header.ids.len(), header.deleted));
            match outline.or_else(|| outline_from_terms(index, number)) {
                Some((count, deleted)) => {
                    deleted.iter().for_each(|id| _ = records.remove(id));
                    if read.len() < count {
                        let lost = count - read.len();
                        troubles.push((number, format!("{lost} of its {count} records are lost")));
                    }
                }
                None => troubles.push((
                    number,
                    format!(
                        "only {} records could be read, and removed ones may be back",
                        read.len()
                    ),
                )),
            }
            records.extend(read);
            let file = BlockFile::open(FileKind::Vectors.path(index, number), None).ok();
            // Without their readout, vectors would not agree with those of later terms.
            if let Some(file) = file.filter(|_| settings.model.is_some())
                && let Ok(own) = Readout::open(&file)
                && own.as_ref().is_none_or(Readout::is_whole)
            {
                vectors.recall_file(&file, settings.dimensions());
                readout = readout.or(own);
            }
        }
        let unused =
            unused.into_iter().filter(|&number| present.contains(&(number, FileKind::Records)));
        troubles.extend(
            unused.map(|number| {
                (number, "it is no part of the newest commit, and was left out".into())
            }),
        );

        for (number, trouble) in troubles {
            let mut kept = String::new();
            for part in [FileKind::Records, FileKind::Terms]
                .into_iter()
                .filter(|&part| present.contains(&(number, part)))
            {
                kept = format!(
                    "; what is left is in {}",
                    folder.set_aside(&part.path(index, number))?.display()
                );
            }
            losses.push(format!(
                "{}: {trouble}{kept}",
                FileKind::Records.path(index, number).display()
            ));
        }
        Ok(Salvage {
            settings,
            records: records.into_values().collect(),
            vectors,
            readout,
            passages,
            losses,
        })
    }
}

/// Stands in for a lost manifest. A records file is finished before its terms file is begun.
fn newest_commit(
    index: &Path,
    present: &BTreeSet<(u64, FileKind)>,
) -> Result<(Option<Settings>, Vec<u64>)> {
    let mut numbers: Vec<u64> = present
        .iter()
        .filter(|(_, part)| *part == FileKind::Records)
        .map(|&(number, _)| number)
        .collect();
    let mut headless = Vec::new();
    while let Some(number) = numbers.pop() {
        let Remains { header, records } = Remains::read(&FileKind::Records.path(index, number))?;
        let was_finished = present.contains(&(number, FileKind::Terms)) || numbers.is_empty();
        match header {
            Some(header) if was_finished || records.len() == header.ids.len() => {
                return Ok((
                    Some(header.settings),
                    [header.parents, vec![number], headless].concat(),
                ));
            }
            None if was_finished => headless.insert(0, number),
            _ => {}
        }
    }
    Ok((None, headless))
}

/// A segment's count of records and its tombstones, from the copy in its terms file.
fn outline_from_terms(index: &Path, number: u64) -> Option<(usize, Vec<RecordId>)> {
    let read = || {
        let file = BlockFile::open(FileKind::Terms.path(index, number), None)?;
        let count = Array::<u64>::open(&file, "offsets")?.len().saturating_sub(1);
        Ok::<_, Error>((count, Array::open(&file, "deleted")?.all()?.to_vec()))
    };
    read().ok()
}
