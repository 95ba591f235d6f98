//! Which phrases go through the network together. No batch is padded.
//!
//! A batch is a list of positions among the phrases. Those with no token are in none.

/// Enough rows to use each weight many times, and few enough for a core's cache.
const OWN_BATCH_TOKENS: usize = 240;
/// With fewer tokens, a batch takes as long as reading the weights, so sharing it out gains nothing.
const FEWEST_SHARED_TOKENS: usize = 16;

fn shortest_first(tokens: &[Vec<u32>]) -> Vec<usize> {
    let mut order = Vec::from_iter((0..tokens.len()).filter(|&phrase| !tokens[phrase].is_empty()));
    order.sort_by_key(|&phrase| tokens[phrase].len());
    order
}

/// For the runtime, whose batches are rectangles of about `batch_tokens`.
pub(super) fn of_one_length(tokens: &[Vec<u32>], batch_tokens: usize) -> Vec<Vec<usize>> {
    let length = |phrase: &usize| tokens[*phrase].len();
    shortest_first(tokens)
        .chunk_by(|a, b| length(a) == length(b))
        .flat_map(|alike| {
            // Even batches, since a small remainder costs almost as much as a full one.
            let batches = (alike.len() * length(&alike[0])).div_ceil(batch_tokens);
            alike.chunks(alike.len().div_ceil(batches))
        })
        .map(<[usize]>::to_vec)
        .collect()
}

/// For termbridge's own kernels: batches of even size, and as many for each of the `threads`.
pub(super) fn of_any_lengths(tokens: &[Vec<u32>], threads: usize) -> Vec<Vec<usize>> {
    let total: usize = tokens.iter().map(Vec::len).sum();
    let threads = threads.min(total / FEWEST_SHARED_TOKENS).max(1);
    let count = total.div_ceil(OWN_BATCH_TOKENS).next_multiple_of(threads);
    let (mut batches, mut before) = (vec![Vec::new(); count], 0);
    for phrase in shortest_first(tokens) {
        let length = tokens[phrase].len();
        batches[(before + length / 2) * count / total].push(phrase);
        before += length;
    }
    batches.retain(|batch| !batch.is_empty());
    batches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_is_one_batch_and_longer_work_is_shared_evenly() {
        let plan = |lengths: &[usize], threads| {
            of_any_lengths(&Vec::from_iter(lengths.iter().map(|&n| vec![0; n])), threads)
        };
        assert_eq!(plan(&[9, 0, 3, 4], 8), [[2, 3, 0]]);
        assert_eq!(plan(&[30; 4], 2), [[0, 1], [2, 3]]);
        assert_eq!(plan(&[500, 1], 1), [[1], [0]]);
        assert!(plan(&[0], 2).is_empty());
    }
}
