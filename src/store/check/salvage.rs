//! Reads what can still be read of a damaged index, in which any file may be missing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::error::{ErrorKind, Result};
use crate::store::file::kind::FileKind;
use crate::store::file::{disk, framing};
use crate::store::manifest::{self, Manifest, Settings};
use crate::store::segment::records::{self, RecordsHeader};
use crate::store::side::history::labelled;
use crate::store::side_files::{LayerEntry, SideFile, SideFiles};
use crate::store::{Array, BlockFile, Folder, KnownVectors, Readout, RecordId};
use crate::term::{HistoryLine, Record};

/// The numbered files in the folder.
type Files = BTreeSet<(u64, FileKind)>;
type Records = BTreeMap<RecordId, Record>;

/// A lost tally is no loss: the next update estimates it from the records.
const SIDE_LOSSES: [(FileKind, &str); 3] = [
    (FileKind::Passages, "a host's passages are lost; harvest them again"),
    (FileKind::Background, "the background is lost; add it again"),
    (FileKind::Prepared, "the words for queries with no model are lost; prepare them again"),
];

#[derive(Default)]
pub(crate) struct Salvage {
    pub settings: Settings,
    /// The live records.
    pub records: Records,
    pub vectors: KnownVectors,
    pub readout: Option<Readout>,
    /// Those that are whole, apart from the history's.
    pub side_files: SideFiles,
    /// The lines of each change that is whole.
    pub history: BTreeMap<u64, Vec<HistoryLine>>,
    /// What could not be saved, in words.
    pub losses: Vec<String>,
}

/// The header and the records of a segment, as far as their lines pass their checksums.
fn remains(index: &Path, number: u64) -> Result<(Option<RecordsHeader>, Records)> {
    let path = FileKind::Records.path(index, number);
    let bytes = match disk::map(&path, None) {
        Err(error) if error.kind() == ErrorKind::Corrupt => return Ok((None, Records::new())),
        mapped => mapped?,
    };
    let header = framing::lines(&bytes).next().and_then(records::parse_header);
    if let Some(header) = &header {
        manifest::check_format(header.format, &path)?;
    }
    Ok((header, framing::lines(&bytes).filter_map(records::parse_record).collect()))
}

impl Salvage {
    /// Reads what is left of an index. Files that hold more than could be read are copied aside.
    pub fn read(folder: &Folder) -> Result<Salvage> {
        let (index, present) = (folder.path(), folder.parts()?);
        let mut salvage = Salvage::default();
        let (segments, unused) = salvage.read_manifest(index, &present)?;
        salvage.read_history(folder, &present)?;
        let mut troubles = Vec::new();
        for number in segments {
            troubles.extend(salvage.read_records(index, number)?.map(|trouble| (number, trouble)));
            salvage.read_vectors(index, number);
        }
        let left_out = "it is no part of the newest commit, and was left out";
        troubles.extend(unused.into_iter().map(|number| (number, left_out.to_owned())));

        for (number, trouble) in troubles {
            let mut kept = String::new();
            for kind in [FileKind::Records, FileKind::Terms] {
                if present.contains(&(number, kind)) {
                    let place = folder.set_aside(&kind.path(index, number))?;
                    kept = format!("; what is left is in {}", place.display());
                }
            }
            let path = FileKind::Records.path(index, number);
            salvage.losses.push(format!("{}: {trouble}{kept}", path.display()));
        }
        Ok(salvage)
    }

    /// Returns the numbers of the newest commit's segments. If the manifest is lost, the second
    /// list has the numbers of the other records files.
    fn read_manifest(&mut self, index: &Path, present: &Files) -> Result<(Vec<u64>, Vec<u64>)> {
        const MODEL_LOST: &str =
            "the choice of model is lost; build the index again, and name the model";
        match Manifest::read(index) {
            Ok(Manifest { settings, segments, side_files, .. }) => {
                self.settings = settings;
                self.keep_whole(index, side_files);
                Ok((segments.iter().map(|entry| entry.number).collect(), Vec::new()))
            }
            Err(error) if error.kind() == ErrorKind::Corrupt => {
                let (settings, segments) = newest_commit(index, present)?;
                match settings {
                    Some(settings) => self.settings = settings,
                    None => self.losses.push(MODEL_LOST.to_owned()),
                }
                for (kind, loss) in SIDE_LOSSES {
                    if !numbers(present, kind).is_empty() {
                        self.losses.push(loss.to_owned());
                    }
                }
                let mut unused = numbers(present, FileKind::Records);
                unused.retain(|number| !segments.contains(number));
                Ok((segments, unused))
            }
            Err(error) => Err(error),
        }
    }

    /// Keeps the side files that are whole. Without one of its layers, a collection's others are wrong.
    fn keep_whole(&mut self, index: &Path, mut files: SideFiles) {
        let damaged = files.all().filter(|&(kind, file)| file.verify(index, kind).is_err());
        let (kinds, damaged): (Vec<FileKind>, Vec<SideFile>) = damaged.unzip();
        for layers in [&mut files.passages, &mut files.tallies] {
            let is_damaged = |entry: &mut LayerEntry| damaged.contains(&entry.file);
            let lost = Vec::from_iter(layers.extract_if(.., is_damaged));
            layers.retain(|entry| lost.iter().all(|lost| lost.collection != entry.collection));
        }
        files.prepared.retain(|entry| !damaged.contains(&entry.file));
        for lost in files.background.extract_if(.., |entry| damaged.contains(&entry.file)) {
            self.losses.push(format!("the background {} is lost; add it again", lost.name));
        }
        for (kind, loss) in SIDE_LOSSES {
            if kind != FileKind::Background && kinds.contains(&kind) {
                self.losses.push(loss.to_owned());
            }
        }
        self.side_files = files;
    }

    /// Reads the files that the manifest names or, without one, all that are there.
    fn read_history(&mut self, folder: &Folder, present: &Files) -> Result<()> {
        let index = folder.path();
        let files = match Manifest::read(index) {
            Ok(_) => self.side_files.history.drain(..).map(|file| file.number).collect(),
            Err(_) => numbers(present, FileKind::History),
        };
        for number in files {
            let path = FileKind::History.path(index, number);
            let bytes = match disk::map(&path, None) {
                Err(error) if error.kind() == ErrorKind::Corrupt => {
                    self.losses
                        .push(format!("{}: this part of the history is lost", path.display()));
                    continue;
                }
                mapped => mapped?,
            };
            let (mut changes, mut length) = (BTreeMap::<u64, Vec<HistoryLine>>::new(), 0);
            for line in framing::lines(&bytes) {
                if let Some((change, json)) = labelled(line) {
                    changes.entry(change).or_default().extend(serde_json::from_str(json).ok());
                    length += line.len();
                }
            }
            changes.retain(|_, lines| is_whole(lines));
            self.history.extend(changes);
            // Without its list of sections, nothing says how many lines the file had.
            let section = BlockFile::open(path.clone(), None).and_then(|file| file.locate("lines"));
            if section.as_ref().map_or(true, |section| section.len() != length) {
                let place = folder.set_aside(&path)?;
                let fate = if section.is_ok() { "are" } else { "may be" };
                self.losses.push(format!(
                    "{}: changes {fate} missing from the history; what is left is in {}",
                    path.display(),
                    place.display()
                ));
            }
        }
        Ok(())
    }

    /// Applies a segment's tombstones and adds its records. Returns what was lost, if anything.
    fn read_records(&mut self, index: &Path, number: u64) -> Result<Option<String>> {
        let (header, records) = remains(index, number)?;
        let read = records.len();
        self.records.extend(records);
        let outline = header.map(|header| (header.ids.len(), header.deleted));
        let Some((count, deleted)) = outline.or_else(|| outline_from_terms(index, number)) else {
            let loss = format!("only {read} records could be read, and removed ones may be back");
            return Ok(Some(loss));
        };
        deleted.iter().for_each(|id| _ = self.records.remove(id));
        Ok((read < count).then(|| format!("{} of its {count} records are lost", count - read)))
    }

    fn read_vectors(&mut self, index: &Path, number: u64) {
        // Without their readout, vectors would not agree with those of later terms.
        if self.settings.model.is_some()
            && let Ok(file) = BlockFile::open(FileKind::Vectors.path(index, number), None)
            && let Ok(readout) = Readout::open(&file)
            && readout.as_ref().is_none_or(Readout::is_whole)
        {
            self.vectors.recall_file(&file, self.settings.dimensions());
            self.readout = self.readout.take().or(readout);
        }
    }
}

/// Whether the lines of a change are its heading and all of its steps.
fn is_whole(lines: &[HistoryLine]) -> bool {
    let steps = lines.iter().filter(|line| matches!(line, HistoryLine::Step(_))).count();
    matches!(lines.first(), Some(HistoryLine::Heading(heading)) if heading.steps == steps)
}

fn numbers(present: &Files, wanted: FileKind) -> Vec<u64> {
    present.iter().filter(|&&(_, kind)| kind == wanted).map(|&(number, _)| number).collect()
}

/// Stands in for a lost manifest. A records file is finished before its terms file is begun.
fn newest_commit(index: &Path, present: &Files) -> Result<(Option<Settings>, Vec<u64>)> {
    let mut numbers = numbers(present, FileKind::Records);
    let mut headless = Vec::new();
    while let Some(number) = numbers.pop() {
        let (header, records) = remains(index, number)?;
        let was_finished = present.contains(&(number, FileKind::Terms)) || numbers.is_empty();
        match header {
            Some(header) if was_finished || records.len() == header.ids.len() => {
                let segments = [header.parents, vec![number], headless].concat();
                return Ok((Some(header.settings), segments));
            }
            None if was_finished => headless.insert(0, number),
            _ => {}
        }
    }
    Ok((None, headless))
}

/// A segment's count of records and its tombstones, from the copy in its terms file.
fn outline_from_terms(index: &Path, number: u64) -> Option<(usize, Vec<RecordId>)> {
    let file = BlockFile::open(FileKind::Terms.path(index, number), None).ok()?;
    let count = Array::<u64>::open(&file, "offsets").ok()?.len().saturating_sub(1);
    Some((count, Array::open(&file, "deleted").ok()?.all().ok()?.to_vec()))
}
