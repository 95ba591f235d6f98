//! A check's way through the segments.

#[cfg(feature = "formats")]
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

#[cfg(feature = "formats")]
use super::report::baseline::{Baseline, CheckScope};
use super::report::finding::{Finding, FindingKind, Verification};
use super::segment::checker::{Checked, Checker, Departure, SynonymChoice};
use super::{substitute, synonyms};
use crate::error::{Error, Result};
use crate::index::{Snapshot, Threads};
use crate::progress::{Reporter, Stage, Tally};
use crate::term::{Lang, key, limits};

/// The segments that are held at once, and shared among the threads.
const BATCH: usize = 1024;
/// A batch of long segments ends sooner, so that progress is still reported often.
const BATCH_BYTES: usize = 256 << 10;
/// The findings whose phrases go to the model together.
const GUESSES: usize = 32;
/// A guess reads its whole segment, so only the first findings of a short segment get one.
const GUESSES_IN_A_SEGMENT: usize = 16;
const LONGEST_GUESSED: usize = 4 << 10;

#[derive(Clone, Debug, Default)]
pub(super) struct CheckSettings {
    pub snapshot: Option<Snapshot>,
    pub threads: Threads,
    pub ignored: Vec<FindingKind>,
    pub uses_model: bool,
    pub finds_variation: bool,
    #[cfg(feature = "formats")]
    pub baseline: Option<PathBuf>,
    #[cfg(feature = "formats")]
    pub updates_baseline: bool,
    pub progress: Reporter,
}

impl CheckSettings {
    fn seeks(&self, kind: FindingKind) -> bool {
        !self.ignored.contains(&kind)
            && if kind == FindingKind::Varies {
                self.finds_variation
            } else {
                self.snapshot.is_some()
            }
    }
}

#[derive(Clone, Default)]
pub(super) struct SegmentOrigin {
    pub file: Option<Arc<str>>,
    pub segment: usize,
    pub line: Option<u64>,
    pub id: Option<String>,
}

impl SegmentOrigin {
    /// Puts the segment's place in its file or list before an error.
    fn blame(&self, error: Error) -> Error {
        match self.line {
            Some(line) => error.within(format_args!("line {line}")),
            None => error.within(format_args!("segment {}", self.segment)),
        }
    }
}

/// One translation of a segment, which has several if it has plural forms.
struct TranslatedText {
    /// The number of the text's segment among those of all files.
    ordinal: usize,
    origin: SegmentOrigin,
    direction: usize,
    texts: [String; 2],
}

/// The segments from one language into another.
struct CheckedDirection {
    languages: [Lang; 2],
    /// `None` if only consistency can be checked.
    checker: Option<Checker>,
    /// All the texts, if their consistency is checked.
    texts: Vec<Arc<TranslatedText>>,
}

/// One check, while it runs.
pub(super) struct Audit<'a> {
    settings: &'a CheckSettings,
    #[cfg(feature = "formats")]
    baseline: Option<Baseline>,
    #[cfg(feature = "formats")]
    pub files: Vec<String>,
    directions: Vec<CheckedDirection>,
    pending: Vec<TranslatedText>,
    pending_bytes: usize,
    /// The segments since the last report of progress.
    unreported: usize,
    departures: Vec<(Arc<TranslatedText>, Departure)>,
    choices: Vec<(Arc<TranslatedText>, SynonymChoice)>,
    report: Verification,
}

impl Audit<'_> {
    pub fn new(settings: &CheckSettings) -> Result<Audit<'_>> {
        Ok(Audit {
            settings,
            #[cfg(feature = "formats")]
            baseline: (settings.baseline.as_ref())
                .map(|path| Baseline::open(path, settings.updates_baseline))
                .transpose()?,
            #[cfg(feature = "formats")]
            files: Vec::new(),
            directions: Vec::new(),
            pending: Vec::new(),
            pending_bytes: 0,
            unreported: 0,
            departures: Vec::new(),
            choices: Vec::new(),
            report: Verification::default(),
        })
    }

    /// The position of two languages among those that are checked. Fails if nothing could be
    /// checked in them.
    pub fn direction(&mut self, languages: [Lang; 2]) -> Result<usize> {
        if let Some(at) = self.directions.iter().position(|own| own.languages == languages) {
            return Ok(at);
        }
        let checker = self.settings.snapshot.as_ref().map(|own| Checker::new(own, &languages));
        let checker = match checker.transpose() {
            Err(error)
                if error.kind() == crate::ErrorKind::UnknownLanguage
                    && self.settings.seeks(FindingKind::Varies) =>
            {
                None
            }
            checker => checker?,
        };
        self.directions.push(CheckedDirection { languages, checker, texts: Vec::new() });
        Ok(self.directions.len() - 1)
    }

    #[cfg(feature = "formats")]
    pub fn waive(&mut self) {
        self.report.segments += 1;
        self.report.waived += 1;
        self.unreported += 1;
    }

    pub fn add(
        &mut self,
        origin: SegmentOrigin,
        direction: Option<usize>,
        mut texts: Vec<[String; 2]>,
    ) -> Result<()> {
        let longest = texts.iter().flatten().map(String::len).max().unwrap_or(0);
        limits::SEGMENT.check(longest).map_err(|error| origin.blame(error))?;
        texts.retain(|[source, target]| !key::is_blank(target) && source.trim() != target.trim());
        self.report.segments += 1;
        self.report.untranslated += usize::from(texts.is_empty());
        self.unreported += 1;
        if let Some(direction) = direction {
            self.pending_bytes += texts.iter().flatten().map(String::len).sum::<usize>();
            let ordinal = self.report.segments;
            let text = |texts| TranslatedText { ordinal, origin: origin.clone(), direction, texts };
            self.pending.extend(texts.into_iter().map(text));
        }
        Ok(())
    }

    pub fn check_if_due(&mut self, tally: &Tally<'_>) -> Result<()> {
        let is_due = self.unreported >= BATCH || self.pending_bytes >= BATCH_BYTES;
        if is_due { self.check(tally) } else { Ok(()) }
    }

    pub fn check(&mut self, tally: &Tally<'_>) -> Result<()> {
        let check = |text: &TranslatedText| {
            let Some(checker) = &self.directions[text.direction].checker else {
                return Ok(Checked::default());
            };
            let checked = checker.check(text.texts.each_ref().map(String::as_str));
            checked.map_err(|error| text.origin.blame(error))
        };
        self.pending_bytes = 0;
        let checked: Vec<Result<Checked>> =
            self.settings.threads.run(|| self.pending.par_iter().map(check).collect());
        let mut last = 0;
        for (text, checked) in self.pending.drain(..).map(Arc::new).zip(checked) {
            let checked = checked?;
            let is_first_form = std::mem::replace(&mut last, text.ordinal) != text.ordinal;
            self.report.terms += if is_first_form { checked.terms } else { 0 };
            self.departures.extend(checked.departures.into_iter().map(|own| (text.clone(), own)));
            if self.settings.seeks(FindingKind::Inconsistent) {
                self.choices.extend(checked.choices.into_iter().map(|own| (text.clone(), own)));
            }
            if self.settings.seeks(FindingKind::Varies) {
                self.directions[text.direction].texts.push(text);
            }
        }
        tally.advance(std::mem::take(&mut self.unreported) as u64)
    }

    pub fn finish(mut self) -> Result<Verification> {
        let departures = self.sorted_departures()?;
        let segments = departures.chunk_by(|(a, _), (b, _)| a.ordinal == b.ordinal);
        let guessers = Vec::from_iter(segments.flat_map(guessers));
        let findings = departures.into_iter().map(|(text, own)| text.finding(own));
        #[cfg(feature = "corpus")]
        let findings = findings.chain(self.variations()?);
        let findings = Vec::from_iter(findings);
        let is_accepted = vec![false; findings.len()];
        #[cfg(feature = "formats")]
        let is_accepted = self.apply_baseline(&findings)?.unwrap_or(is_accepted);

        let findings =
            findings.into_iter().zip(guessers.into_iter().chain(std::iter::repeat(None)));
        let new = findings
            .zip(is_accepted)
            .filter_map(|(own, is_accepted)| (!is_accepted).then_some(own));
        let mut findings = Vec::from_iter(new);
        self.guess(&mut findings)?;
        Ok(Verification {
            findings: findings.into_iter().map(|own| own.0).collect(),
            ..self.report
        })
    }

    /// The departures that are sought, each once, in the order of their segments.
    fn sorted_departures(&mut self) -> Result<Vec<(Arc<TranslatedText>, Departure)>> {
        let mut departures = std::mem::take(&mut self.departures);
        let lang = |text: &TranslatedText| self.directions[text.direction].languages[1].as_str();
        let chosen = Vec::from_iter(self.choices.iter().map(|(text, own)| (lang(text), own)));
        for ((text, _), departure) in self.choices.iter().zip(synonyms::departures(&chosen)) {
            departures.extend(departure.map(|own| (text.clone(), own)));
        }
        departures.sort_by_key(|(text, _)| text.ordinal);
        let mut seen = rustc_hash::FxHashSet::default();
        departures.retain(|(text, own)| {
            self.settings.seeks(own.kind) && seen.insert((text.ordinal, own.kind, own.term.clone()))
        });
        let segments = departures.chunk_by(|(a, _), (b, _)| a.ordinal == b.ordinal);
        let repeated = segments.flat_map(|own| &own[1..]).map(|(text, own)| text.copied(own));
        limits::REPEATED.check(repeated.sum()).map_err(|error| error.within("the findings"))?;
        Ok(departures)
    }

    /// The terms that vary and that the termbase does not rule on, the most harmful first.
    #[cfg(feature = "corpus")]
    fn variations(&self) -> Result<Vec<Finding>> {
        let mut all = Vec::new();
        for CheckedDirection { languages, checker, texts } in
            self.directions.iter().filter(|own| !own.texts.is_empty())
        {
            let pairs = Vec::from_iter(texts.iter().map(|text| &text.texts));
            let find = || super::variation::find(languages, &pairs, &self.settings.progress);
            for own in self.settings.threads.run(find)? {
                if checker.as_ref().map_or(Ok(false), |checker| checker.rules_on(&own.term))? {
                    continue;
                }
                let [usual, other] = [0, 1].map(|at| own.counts[at].translation.clone());
                let (kind, expected) = (FindingKind::Varies, [usual].into());
                let departure = Departure { kind, term: own.term, expected, found: Some(other) };
                let finding =
                    Finding { counts: own.counts, ..texts[own.example].finding(departure) };
                all.push((own.harm, finding));
            }
        }
        all.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(all.into_iter().map(|(_, finding)| finding).collect())
    }

    /// Whether each finding is accepted, if there is a baseline.
    #[cfg(feature = "formats")]
    fn apply_baseline(&mut self, findings: &[Finding]) -> Result<Option<Vec<bool>>> {
        let Some(baseline) = &self.baseline else { return Ok(None) };
        let scope = CheckScope { files: &self.files, seeks: &|kind| self.settings.seeks(kind) };
        let (is_accepted, lapsed) = match self.settings.updates_baseline {
            true => baseline.update(findings, &scope).map(|()| (vec![true; findings.len()], 0))?,
            false => baseline.sift(findings, &scope),
        };
        self.report.accepted = is_accepted.iter().filter(|&&own| own).count();
        self.report.lapsed = lapsed;
        Ok(Some(is_accepted))
    }

    /// Has the model say what the translator wrote, for the findings that come with a direction.
    fn guess(&self, findings: &mut [(Finding, Option<usize>)]) -> Result<()> {
        let CheckSettings { snapshot, uses_model, progress, threads, .. } = self.settings;
        if !uses_model || snapshot.as_ref().is_none_or(|own| !own.model.encodes()) {
            return Ok(());
        }
        for (at, CheckedDirection { languages, checker, .. }) in self.directions.iter().enumerate()
        {
            let Some(checker) = checker else { continue };
            let own = findings.iter_mut().filter(|own| own.1 == Some(at));
            let mut open = Vec::from_iter(own.map(|(finding, _)| finding));
            let tally =
                progress.start(Stage::Encode, languages[1].as_str(), Some(open.len() as u64))?;
            for batch in open.chunks_mut(GUESSES) {
                threads.run(|| substitute::guess(batch, checker))?;
                tally.advance(batch.len() as u64)?;
            }
        }
        Ok(())
    }
}

/// For each of a segment's departures that is to get a guess, the position of its direction.
fn guessers(
    departures: &[(Arc<TranslatedText>, Departure)],
) -> impl Iterator<Item = Option<usize>> {
    let mut open = 0;
    departures.iter().map(move |(text, own)| {
        open += usize::from(own.found.is_none());
        let is_short = text.texts.iter().all(|side| side.len() <= LONGEST_GUESSED);
        (own.found.is_none() && is_short && open <= GUESSES_IN_A_SEGMENT).then_some(text.direction)
    })
}

impl TranslatedText {
    /// The bytes that a departure's finding would copy.
    fn copied(&self, departure: &Departure) -> usize {
        let texts = self.texts.iter().chain(&self.origin.id).chain(&*departure.expected);
        texts.map(String::len).sum()
    }

    fn finding(&self, Departure { kind, term, expected, found }: Departure) -> Finding {
        let SegmentOrigin { file, segment, line, id } = self.origin.clone();
        let (file, [source, target]) = (file.as_deref().map(str::to_owned), self.texts.clone());
        let expected = expected.to_vec();
        Finding {
            file,
            segment,
            line,
            id,
            kind,
            term,
            expected,
            found,
            source,
            target,
            counts: Vec::new(),
        }
    }
}
