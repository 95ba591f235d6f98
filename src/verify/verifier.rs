//! A check's settings, and its way through the segments.

use std::ops::ControlFlow;
use std::sync::Arc;

use rayon::prelude::*;

use super::checker::{Checked, Checker, Departure, SynonymChoice};
use super::finding::{Finding, FindingKind, Verification};
use super::{consistency, substitute};
use crate::error::{Error, Result};
use crate::index::Snapshot;
use crate::progress::{Progress, Reporter, Stage, Tally};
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

/// Checks translations against a termbase. A verifier is `Send`, `Sync` and cheap to clone.
///
/// Inflection, compounds, inline tags and placeholders raise no alarm. A term inside a longer one
/// is not checked, and any approved synonym of any homonym will do.
///
/// ```
/// use termbridge::{Concept, FindingKind, Index, Model, Term, Writer};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("wind.tb");
///
/// let mut writer = Writer::create(&path, Model::none())?;
/// let [hub, moyeu] = [Term::new("en", "hub")?, Term::new("fr", "moyeu")?];
/// writer.add_concept(Concept::new().with_term(hub).with_term(moyeu))?;
/// writer.commit()?;
///
/// let segments = [("Grease the hubs.", "Graissez les moyeux."), ("The hub turns.", "L'axe tourne.")];
/// let report = Index::open(&path)?.snapshot().verifier().verify("en", "fr", segments)?;
/// let [finding] = &report.findings[..] else { panic!() };
/// assert_eq!((finding.segment, finding.kind, &*finding.term), (2, FindingKind::Missing, "hub"));
/// assert_eq!(finding.expected, ["moyeu"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Verifier {
    snapshot: Snapshot,
    ignored: Vec<FindingKind>,
    uses_model: bool,
    pub(super) progress: Reporter,
}

impl Snapshot {
    /// Checks translations against this termbase. Making a verifier costs nothing.
    pub fn verifier(&self) -> Verifier {
        Verifier {
            snapshot: self.clone(),
            ignored: Vec::new(),
            uses_model: true,
            progress: Reporter::default(),
        }
    }
}

impl Verifier {
    /// Leaves out one kind of finding. Call it again for another.
    pub fn ignore(mut self, kind: FindingKind) -> Verifier {
        self.ignored.push(kind);
        self
    }

    /// Whether the index's model guesses [what the translator wrote](Finding::found) in the place
    /// of a term, as it does by default. The findings are the same without the model.
    pub fn use_model(mut self, uses: bool) -> Verifier {
        self.uses_model = uses;
        self
    }

    /// Reports how far a check has come, on the calling thread. A `Break` cancels the check.
    pub fn progress(
        mut self,
        callback: impl Fn(Progress<'_>) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Verifier {
        self.progress = Reporter::new(callback);
        self
    }

    /// Checks segments, each a source and its translation of up to 64 KiB, in parallel.
    ///
    /// A source may have up to 500 different terms. The time grows with the length of the text.
    /// Only the concepts whose terms occur are read. The model is loaded at the first finding that
    /// needs it, and encodes some 30 short phrases for each.
    ///
    /// ```no_run
    /// use termbridge::{FindingKind, Index};
    ///
    /// let snapshot = Index::open("wind.tb")?.snapshot();
    /// let verifier = snapshot.verifier().ignore(FindingKind::Inconsistent);
    /// for finding in verifier.verify("en", "fr", [("The hub turns.", "L'axe tourne.")])?.findings {
    ///     println!("{} is {}; write {:?}", finding.term, finding.kind, finding.expected);
    /// }
    /// # Ok::<(), termbridge::Error>(())
    /// ```
    pub fn verify<S: Into<String>, T: Into<String>>(
        &self,
        from: impl AsRef<str>,
        to: impl AsRef<str>,
        segments: impl IntoIterator<Item = (S, T)>,
    ) -> Result<Verification> {
        let (mut audit, segments) = (Audit::new(self), segments.into_iter());
        let languages: [Lang; 2] = [from.as_ref().parse()?, to.as_ref().parse()?];
        let checker = audit.checker(&languages)?;
        let (least, most) = segments.size_hint();
        let total = (most == Some(least)).then_some(least as u64);
        let subject = format!("{}-{}", languages[0], languages[1]);
        let tally = self.progress.start(Stage::Verify, &subject, total)?;
        for (segment, (source, target)) in (1..).zip(segments) {
            let origin = SegmentOrigin { segment, ..SegmentOrigin::default() };
            audit.add(origin, Some(checker), vec![[source.into(), target.into()]])?;
            audit.check_if_due(&tally)?;
        }
        audit.check(&tally)?;
        audit.finish()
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
    checker: usize,
    texts: [String; 2],
}

/// One check, while it runs.
pub(super) struct Audit<'a> {
    verifier: &'a Verifier,
    checkers: Vec<Checker>,
    pending: Vec<TranslatedText>,
    pending_bytes: usize,
    /// The segments since the last report of progress.
    unreported: usize,
    departures: Vec<(Arc<TranslatedText>, Departure)>,
    choices: Vec<(Arc<TranslatedText>, SynonymChoice)>,
    report: Verification,
}

impl Audit<'_> {
    pub fn new(verifier: &Verifier) -> Audit<'_> {
        Audit {
            verifier,
            checkers: Vec::new(),
            pending: Vec::new(),
            pending_bytes: 0,
            unreported: 0,
            departures: Vec::new(),
            choices: Vec::new(),
            report: Verification::default(),
        }
    }

    /// The position of the checker for two languages. Fails for one that the index lacks.
    pub fn checker(&mut self, [from, to]: &[Lang; 2]) -> Result<usize> {
        let serves =
            |checker: &Checker| (checker.pair.source(), checker.pair.target()) == (from, to);
        if let Some(at) = self.checkers.iter().position(serves) {
            return Ok(at);
        }
        self.verifier.snapshot.require(from)?;
        self.checkers.push(Checker::new(self.verifier.snapshot.pair(from, to)?));
        Ok(self.checkers.len() - 1)
    }

    pub fn add(
        &mut self,
        origin: SegmentOrigin,
        checker: Option<usize>,
        mut texts: Vec<[String; 2]>,
    ) -> Result<()> {
        let longest = texts.iter().flatten().map(String::len).max().unwrap_or(0);
        limits::SEGMENT.check(longest).map_err(|error| origin.blame(error))?;
        texts.retain(|[source, target]| !key::is_blank(target) && source.trim() != target.trim());
        self.report.segments += 1;
        self.report.untranslated += usize::from(texts.is_empty());
        self.unreported += 1;
        if let Some(checker) = checker {
            self.pending_bytes += texts.iter().flatten().map(String::len).sum::<usize>();
            let ordinal = self.report.segments;
            let text = |texts| TranslatedText { ordinal, origin: origin.clone(), checker, texts };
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
            let checked =
                self.checkers[text.checker].check(text.texts.each_ref().map(String::as_str));
            checked.map_err(|error| text.origin.blame(error))
        };
        self.pending_bytes = 0;
        let checked: Vec<Result<Checked>> =
            self.verifier.snapshot.threads.run(|| self.pending.par_iter().map(check).collect());
        let (mut last, ignored) = (0, &self.verifier.ignored);
        for (text, checked) in self.pending.drain(..).map(Arc::new).zip(checked) {
            let checked = checked?;
            let is_first_form = std::mem::replace(&mut last, text.ordinal) != text.ordinal;
            self.report.terms += if is_first_form { checked.terms } else { 0 };
            self.departures.extend(checked.departures.into_iter().map(|own| (text.clone(), own)));
            if !ignored.contains(&FindingKind::Inconsistent) {
                self.choices.extend(checked.choices.into_iter().map(|own| (text.clone(), own)));
            }
        }
        tally.advance(std::mem::take(&mut self.unreported) as u64)
    }

    pub fn finish(self) -> Result<Verification> {
        let Audit { verifier, checkers, mut departures, choices, report, .. } = self;
        let lang = |text: &TranslatedText| checkers[text.checker].pair.target().as_str();
        let chosen = Vec::from_iter(choices.iter().map(|(text, own)| (lang(text), own)));
        for ((text, _), departure) in choices.iter().zip(consistency::departures(&chosen)) {
            departures.extend(departure.map(|own| (text.clone(), own)));
        }
        departures.sort_by_key(|(text, _)| text.ordinal);
        let mut seen = rustc_hash::FxHashSet::default();
        departures.retain(|(text, own)| {
            !verifier.ignored.contains(&own.kind)
                && seen.insert((text.ordinal, own.kind, own.term.clone()))
        });

        let segments = || departures.chunk_by(|(a, _), (b, _)| a.ordinal == b.ordinal);
        let repeated = segments().flat_map(|own| &own[1..]).map(|(text, own)| text.copied(own));
        limits::REPEATED.check(repeated.sum()).map_err(|error| error.within("the findings"))?;

        let guessers = Vec::from_iter(segments().flat_map(guessers));
        let mut findings =
            Vec::from_iter(departures.into_iter().map(|(text, own)| text.finding(own)));
        if verifier.uses_model && verifier.snapshot.model.encodes() {
            for (at, checker) in checkers.iter().enumerate() {
                let own = findings.iter_mut().zip(&guessers).filter(|&(_, &own)| own == Some(at));
                let mut open = Vec::from_iter(own.map(|(finding, _)| finding));
                let (lang, total) = (checker.pair.target().as_str(), open.len() as u64);
                let tally = verifier.progress.start(Stage::Encode, lang, Some(total))?;
                for batch in open.chunks_mut(GUESSES) {
                    verifier.snapshot.threads.run(|| substitute::guess(batch, checker))?;
                    tally.advance(batch.len() as u64)?;
                }
            }
        }
        Ok(Verification { findings, ..report })
    }
}

/// For each of a segment's departures that is to get a guess, the position of its checker.
fn guessers(
    departures: &[(Arc<TranslatedText>, Departure)],
) -> impl Iterator<Item = Option<usize>> {
    let mut open = 0;
    departures.iter().map(move |(text, own)| {
        open += usize::from(own.found.is_none());
        let is_short = text.texts.iter().all(|side| side.len() <= LONGEST_GUESSED);
        (own.found.is_none() && is_short && open <= GUESSES_IN_A_SEGMENT).then_some(text.checker)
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
        Finding { file, segment, line, id, kind, term, expected, found, source, target }
    }
}
