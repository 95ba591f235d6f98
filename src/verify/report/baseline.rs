//! The findings that a team has accepted, as JSON Lines that are kept beside its translations.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::finding::{Finding, FindingKind};
use crate::error::{Error, Result};
use crate::format::{Bytes, Input, Output};
use crate::term::key;

/// A line of a baseline. It has no line number, so it outlasts any change to other segments.
#[derive(Clone, Serialize, Deserialize)]
struct AcceptedFinding {
    /// From the baseline's own folder, so that a check may run from anywhere.
    #[serde(default)]
    file: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    kind: FindingKind,
    term: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    source: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    target: String,
    /// For a term that varies, these stand in the place of any one segment.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    translations: Vec<String>,
    /// What people have added to the line, such as a reason.
    #[serde(flatten)]
    notes: BTreeMap<String, Value>,
}

impl AcceptedFinding {
    fn fault(&self) -> (FindingKind, &str, &str, &str) {
        (self.kind, &self.term, &self.source, &self.target)
    }

    fn covers(&self, new: &AcceptedFinding) -> bool {
        new.translations.iter().all(|own| self.translations.contains(own))
    }
}

pub(crate) struct Baseline {
    path: PathBuf,
    folder: PathBuf,
    accepted: Vec<AcceptedFinding>,
}

/// What a check looked for. A baseline may hold more, for other checks.
pub(crate) struct CheckScope<'a> {
    pub files: &'a [String],
    pub seeks: &'a dyn Fn(FindingKind) -> bool,
}

impl Baseline {
    /// Reads a baseline. Any other file is refused, so that an update cannot overwrite it.
    pub fn open(path: &Path, may_be_new: bool) -> Result<Baseline> {
        let (input, mut accepted) = (Input::new(path), Vec::new());
        let mut add = |_, line: &str| {
            if !key::is_blank(line) {
                accepted.push(serde_json::from_str(line).map_err(|_| {
                    Error::invalid("it is no line of a baseline; mend it, or name another file")
                })?);
            }
            Ok(())
        };
        if path.exists() || !may_be_new {
            let read = Bytes::open(&input).and_then(|bytes| bytes.lines()?.for_each(&mut add));
            read.map_err(|error| input.blame(error))?;
        }
        let folder = resolved(path).parent().map(Path::to_owned).unwrap_or_default();
        Ok(Baseline { path: path.to_owned(), folder, accepted })
    }

    /// Which findings are accepted, and how many lines in the check's scope have no finding now.
    pub fn sift(&self, findings: &[Finding], scope: &CheckScope<'_>) -> (Vec<bool>, usize) {
        let (partners, others) = self.pair(&self.lines(findings), scope);
        let lapsed = others.iter().filter(|(_, is_in_scope)| *is_in_scope).count();
        (partners.iter().map(Option::is_some).collect(), lapsed)
    }

    /// Writes the baseline anew. What it has of other files and kinds stays, and so do people's notes.
    pub fn update(&self, findings: &[Finding], scope: &CheckScope<'_>) -> Result<()> {
        let mut lines = self.lines(findings);
        let (partners, others) = self.pair(&lines, scope);
        for (line, old) in lines.iter_mut().zip(partners) {
            line.notes = old.map(|old| old.notes.clone()).unwrap_or_default();
        }
        lines.extend(others.into_iter().filter(|own| !own.1).map(|(line, _)| line.clone()));
        lines.sort_by_cached_key(|own| {
            let AcceptedFinding { file, source, term, kind, target, id, .. } = own.clone();
            (file, source, term, kind as u8, target, id)
        });
        Output::new(&self.path).write(|out| {
            lines.iter().try_for_each(|line| writeln!(out, "{}", serde_json::to_string(line)?))
        })
    }

    fn lines(&self, findings: &[Finding]) -> Vec<AcceptedFinding> {
        let mut names = FxHashMap::default();
        let mut line = |finding: &Finding| {
            let file = finding.file.clone().unwrap_or_default();
            let mut translations =
                Vec::from_iter(finding.counts.iter().map(|own| own.translation.clone()));
            translations.sort();
            let text =
                |own: &String| if translations.is_empty() { own.clone() } else { String::new() };
            AcceptedFinding {
                file: names.entry(file).or_insert_with_key(|file| self.name(file)).clone(),
                id: finding.id.clone().filter(|_| translations.is_empty()),
                kind: finding.kind,
                term: finding.term.clone(),
                source: text(&finding.source),
                target: text(&finding.target),
                translations,
                notes: BTreeMap::new(),
            }
        };
        findings.iter().map(&mut line).collect()
    }

    /// The accepted line of each new one, if any, and the other accepted lines, each with whether it
    /// is in the check's scope. A line accepts one finding: in its own place if there is one, and
    /// else wherever its segment has moved.
    fn pair(
        &self,
        new: &[AcceptedFinding],
        scope: &CheckScope<'_>,
    ) -> (Vec<Option<&AcceptedFinding>>, Vec<(&AcceptedFinding, bool)>) {
        let checked = FxHashSet::from_iter(scope.files.iter().map(|file| self.name(file)));
        let mut is_due = FxHashMap::default();
        let (mut open, mut others) = (Vec::new(), Vec::new());
        for line in &self.accepted {
            let is_checked = *is_due.entry(&line.file).or_insert_with(|| {
                checked.contains(&line.file) || !self.folder.join(&line.file).is_file()
            });
            match is_checked && (scope.seeks)(line.kind) {
                true => open.push(line),
                false => others.push((line, false)),
            }
        }
        let mut partners = vec![None; new.len()];
        for is_same_place in [true, false] {
            let mut waiting = FxHashMap::<_, Vec<&AcceptedFinding>>::default();
            for line in open {
                let place = is_same_place.then_some((&line.file, &line.id));
                waiting.entry((line.fault(), place)).or_default().push(line);
            }
            for (line, partner) in new.iter().zip(&mut partners).filter(|(_, own)| own.is_none()) {
                let place = is_same_place.then_some((&line.file, &line.id));
                if let Some(same) = waiting.get_mut(&(line.fault(), place)) {
                    let at = same.iter().rposition(|old| old.covers(line));
                    *partner = at.map(|at| same.swap_remove(at));
                }
            }
            open = waiting.into_values().flatten().collect();
        }
        others.extend(open.into_iter().map(|line| (line, true)));
        (partners, others)
    }

    /// A file's path from the baseline's folder.
    fn name(&self, file: &str) -> String {
        if !Path::new(file).exists() {
            return file.to_owned();
        }
        let path = resolved(Path::new(file));
        let shared = path.iter().zip(&self.folder).take_while(|(a, b)| a == b).count();
        let up = self.folder.iter().skip(shared).map(|_| "..".into());
        Vec::from_iter(up.chain(path.iter().skip(shared).map(|name| name.to_string_lossy())))
            .join("/")
    }
}

/// The path from the root, also of a file that does not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let inside = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    inside().unwrap_or(path)
}
