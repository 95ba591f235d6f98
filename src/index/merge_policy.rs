//! Which segments a commit folds into its own.

/// Everything is folded and learned afresh once the changes pass this share of the first segment.
const STALE_SHARE: usize = 8;

/// The number of segments that stay, given their sizes, the size of the commit, and the weight of
/// all changes since the first segment.
///
/// Each segment stays over twice as large as the next. So there are O(log n) of them, and a record
/// is rewritten O(log n) times.
pub(super) fn kept(sizes: &[usize], mut incoming: usize, unlearned: usize) -> usize {
    if sizes.first().is_none_or(|&first| unlearned * STALE_SHARE > first) {
        return 0;
    }
    let mut kept = sizes.len();
    while kept > 1 && sizes[kept - 1] <= 2 * incoming {
        kept -= 1;
        incoming += sizes[kept];
    }
    kept
}

#[cfg(test)]
mod tests {
    #[test]
    fn many_small_commits_make_few_segments_and_then_one() {
        let mut sizes = vec![8000];
        for unlearned in 1..=1000 {
            let absorbed: usize = sizes.drain(super::kept(&sizes, 1, unlearned)..).sum();
            sizes.push(absorbed + 1);
            assert!(sizes[0] == 8000 && sizes.len() <= 11, "{sizes:?}");
        }
        assert_eq!(super::kept(&sizes, 1, 1001), 0);
    }
}
