//! A check's settings.

use std::ops::ControlFlow;
#[cfg(feature = "formats")]
use std::path::PathBuf;

use super::audit::{Audit, CheckSettings, SegmentOrigin};
use super::report::finding::{FindingKind, Verification};
use crate::error::Result;
use crate::index::Snapshot;
use crate::progress::{Progress, Reporter, Stage};
use crate::term::Lang;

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
    pub(super) settings: CheckSettings,
}

impl Snapshot {
    /// Checks translations against this termbase. Making a verifier costs nothing.
    pub fn verifier(&self) -> Verifier {
        let (snapshot, threads) = (Some(self.clone()), self.threads.clone());
        Verifier {
            settings: CheckSettings { snapshot, threads, uses_model: true, ..Default::default() },
        }
    }
}

impl Verifier {
    /// Makes a verifier with no termbase, which checks only [consistency](Verifier::consistency).
    #[cfg(feature = "corpus")]
    pub fn without_termbase() -> Verifier {
        Verifier { settings: CheckSettings::default() }.consistency(true)
    }

    /// Whether to find the terms that the segments translate in several ways, and that the termbase
    /// lacks. This aligns all the segments' words as mining does, so it holds their text in memory.
    /// No model is used.
    #[cfg(feature = "corpus")]
    pub fn consistency(mut self, checks: bool) -> Verifier {
        self.settings.finds_variation = checks;
        self
    }

    /// Leaves out the findings that the baseline at this path accepts. A finding stays accepted
    /// wherever its segment moves, until the segment's source or translation changes.
    ///
    /// ```no_run
    /// # let verifier = termbridge::Index::open("wind.tb")?.snapshot().verifier();
    /// verifier.clone().update_baseline("accepted.jsonl").verify_files(["fr.po"])?;
    /// assert!(verifier.baseline("accepted.jsonl").verify_files(["fr.po"])?.findings.is_empty());
    /// # Ok::<(), termbridge::Error>(())
    /// ```
    #[cfg(feature = "formats")]
    pub fn baseline(mut self, path: impl Into<PathBuf>) -> Verifier {
        (self.settings.baseline, self.settings.updates_baseline) = (Some(path.into()), false);
        self
    }

    /// Makes a check accept all that it finds, and write that to the [baseline](Verifier::baseline)
    /// at this path. What the baseline has of other files, or of ignored kinds, stays.
    #[cfg(feature = "formats")]
    pub fn update_baseline(mut self, path: impl Into<PathBuf>) -> Verifier {
        (self.settings.baseline, self.settings.updates_baseline) = (Some(path.into()), true);
        self
    }

    /// Leaves out one kind of finding. Call it again for another.
    pub fn ignore(mut self, kind: FindingKind) -> Verifier {
        self.settings.ignored.push(kind);
        self
    }

    /// Whether the index's model guesses [what the translator wrote](crate::Finding::found) in the place
    /// of a term, as it does by default. The findings are the same without the model.
    pub fn use_model(mut self, uses: bool) -> Verifier {
        self.settings.uses_model = uses;
        self
    }

    /// Reports how far a check has come, on the calling thread. A `Break` cancels the check.
    pub fn progress(
        mut self,
        callback: impl Fn(Progress<'_>) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Verifier {
        self.settings.progress = Reporter::new(callback);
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
        let (mut audit, segments) = (Audit::new(&self.settings)?, segments.into_iter());
        let languages: [Lang; 2] = [from.as_ref().parse()?, to.as_ref().parse()?];
        let direction = audit.direction(languages.clone())?;
        let (least, most) = segments.size_hint();
        let total = (most == Some(least)).then_some(least as u64);
        let subject = format!("{}-{}", languages[0], languages[1]);
        let tally = self.settings.progress.start(Stage::Verify, &subject, total)?;
        for (segment, (source, target)) in (1..).zip(segments) {
            let origin = SegmentOrigin { segment, ..SegmentOrigin::default() };
            audit.add(origin, Some(direction), vec![[source.into(), target.into()]])?;
            audit.check_if_due(&tally)?;
        }
        audit.check(&tally)?;
        audit.finish()
    }
}
