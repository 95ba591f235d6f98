//! Which segments a commit folds into its own, and which pairs of languages it ranks.

use super::pending::Pending;
use crate::index::Snapshot;
use crate::store::Commit;
use crate::term::Lang;

/// Everything is folded and learned afresh once the changes pass this share of the first segment.
const STALE_SHARE: usize = 8;
/// A ranking gains little from more records than these. Well past them, an index may grow by half
/// before it is learned afresh, so a stream of additions rewrites each record about three times.
const WELL_LEARNED: usize = 30_000;
/// A commit without learning rewrites no more earlier records than this, or than so many times its own.
const MOST_REWRITTEN_QUICKLY: usize = 256;
const REWRITTEN_TIMES: usize = 8;
/// Each segment slows every lookup a little.
const MOST_SEGMENTS: usize = 32;
/// Up to this many languages, every pair is ranked by default.
const FEW_LANGUAGES: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Plan {
    /// The number of segments that stay. The new one absorbs the others.
    pub kept: usize,
    pub may_learn: bool,
}

impl Plan {
    /// Folds every segment into the new one, and learns the ranking afresh.
    pub const COMPACTION: Plan = Plan { kept: 0, may_learn: true };

    pub fn usual(commit: &Commit, pending: &Pending) -> Plan {
        let (sizes, unlearned) =
            (commit.segment_sizes(), commit.manifest.unlearned + pending.weight());
        let kept = if is_stale(&sizes, unlearned) { 0 } else { kept(&sizes, pending.size()) };
        Plan { kept, may_learn: true }
    }

    /// The plan of a commit without learning. Every segment that has a learned ranking stays,
    /// since that ranking could not be made again.
    pub fn quick(commit: &Commit, pending: &Pending) -> Plan {
        let sizes = commit.segment_sizes();
        let mut kept = kept(&sizes, pending.size()).max(commit.learned_segments());
        let most = MOST_REWRITTEN_QUICKLY.max(REWRITTEN_TIMES * pending.size());
        while sizes[kept..].iter().sum::<usize>() > most {
            kept += 1;
        }
        Plan { kept, may_learn: false }
    }
}

impl Snapshot {
    /// Whether so much was [committed without learning](crate::Writer::commit_without_learning)
    /// that a [compaction](crate::Writer::compact) is worth its time.
    pub fn is_compaction_due(&self) -> bool {
        let (sizes, manifest) = (self.commit.segment_sizes(), &self.commit.manifest);
        is_stale(&sizes, manifest.unlearned)
            || sizes.len() > MOST_SEGMENTS
            || pairs_to_rank(&self.commit).len() > manifest.ranked.len()
    }
}

/// `unlearned` is the weight of all changes since the ranking was learned afresh.
fn is_stale(sizes: &[usize], unlearned: usize) -> bool {
    let learned = sizes.first().copied().unwrap_or(0);
    unlearned * STALE_SHARE > learned && unlearned * 2 > learned.saturating_sub(WELL_LEARNED)
}

/// The number of segments, or of layers, that stay, given their sizes and the size of the new one.
///
/// Each but the first stays over twice as large as the next. So there are O(log n) of them, and a
/// row is rewritten O(log n) times.
pub(super) fn kept(sizes: &[usize], mut incoming: usize) -> usize {
    let mut kept = sizes.len();
    while kept > 1 && sizes[kept - 1] <= 2 * incoming {
        kept -= 1;
        incoming += sizes[kept];
    }
    kept
}

pub(super) fn pairs_to_rank(commit: &Commit) -> Vec<[Lang; 2]> {
    let (settings, languages) = (commit.settings(), commit.languages());
    let is_wanted = |at: usize, a: &Lang, b: &Lang| match &settings.pairs {
        Some(pairs) => pairs.iter().any(|pair| pair.contains(a) && pair.contains(b)),
        None => at == 0 || languages.len() <= FEW_LANGUAGES,
    };
    let mut pairs = Vec::new();
    for (at, a) in languages.iter().enumerate() {
        for b in languages[at + 1..].iter().filter(|b| is_wanted(at, a, b)) {
            pairs.push([a.clone(), b.clone()]);
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    #[test]
    fn many_small_commits_make_few_segments_and_then_one() {
        let mut sizes = vec![8000];
        for unlearned in 1..=1000 {
            assert!(!super::is_stale(&sizes, unlearned));
            let absorbed: usize = sizes.drain(super::kept(&sizes, 1)..).sum();
            sizes.push(absorbed + 1);
            assert!(sizes[0] == 8000 && sizes.len() <= 11, "{sizes:?}");
        }
        assert!(super::is_stale(&sizes, 1001));
    }

    #[test]
    fn a_long_stream_rewrites_each_record_a_few_times() {
        let (mut learned, mut rewritten) = (100_000, 0);
        for total in (100_000..=10_000_000).step_by(1000) {
            if super::is_stale(&[learned], total - learned) {
                (learned, rewritten) = (total, rewritten + total);
            }
        }
        assert!((10_000_000..=31_000_000).contains(&rewritten), "{rewritten}");
    }
}
