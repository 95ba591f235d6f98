//! A soft one-to-one assignment of one language's terms to the other's.

use super::candidates::BestEdges;
use super::decided::DecidedPairs;
use super::term_list::{Population, TermList};
use crate::math;
use crate::rank::learned::overlap::Overlap;
use crate::store::ranking::Competition;
use crate::store::{Budget, Scratch, TermId};

/// The probability at which a match becomes a pseudo-label. It is low, since wrong pairs agree on
/// little and so teach little.
const LEAST_PSEUDO_LABEL: f32 = 0.15;
/// Candidates with lower odds add nothing to the number of pairs, at any overlap.
const LEAST_COUNTED_ODDS: f32 = 2e-3;
/// The odds of a term for its approved translation: as high as the surest of the others.
pub(super) const APPROVED_ODDS: f32 = 2e4;

/// The outcome of all source terms competing for the target terms.
pub(super) struct SoftAssignment {
    pub competition: Vec<Competition>,
    /// The lists' overlap. `None` in the first round, or if a list has no term that is open to pairing.
    pub overlap: Option<Overlap>,
    /// The likely pairs, surest first.
    pseudo_labels: Vec<[TermId; 2]>,
}

impl SoftAssignment {
    /// `rows` has each source term's candidates. Without a `population`, the usual one is assumed.
    pub fn solve(
        rows: &[BestEdges],
        targets: usize,
        decided: &DecidedPairs,
        population: Option<Population>,
        budget: &Budget,
    ) -> SoftAssignment {
        let mut competition = vec![Competition::default(); targets];
        let mut totals = vec![0.0; targets];
        for [from, to] in decided.approved_pairs() {
            competition[to as usize].set(from, APPROVED_ODDS);
            totals[to as usize] += APPROVED_ODDS;
        }
        let pairs = |overlap| pairs(rows, &totals, overlap, budget);
        let overlap = population.and_then(|population| population.overlap(pairs));
        let assumed = overlap.unwrap_or(Overlap::USUAL);
        let mut weighed = Scratch::new(budget);
        rows.iter().for_each(|edges| weighed.push(edges.at_overlap(assumed)));
        let offers = math::assignment_odds(&weighed, &totals);
        let all = || {
            let edges = (0..).zip(&weighed[..]).flat_map(|(from, edges): (TermId, &BestEdges)| {
                edges.as_ref().iter().map(move |edge| [from, edge.to])
            });
            edges.zip(offers.iter().copied())
        };
        for ([from, to], odds) in all() {
            competition[to as usize].set(from, odds);
            totals[to as usize] += odds;
        }
        let likely = all().map(|(pair, odds)| (pair, odds / (1.0 + totals[pair[1] as usize])));

        let mut pseudo_labels: Vec<_> =
            likely.filter(|&(_, probability)| probability > LEAST_PSEUDO_LABEL).collect();
        pseudo_labels.sort_by(|a, b| b.1.total_cmp(&a.1));
        SoftAssignment {
            pseudo_labels: pseudo_labels.into_iter().map(|(pair, _)| pair).collect(),
            competition,
            overlap,
        }
    }

    /// Approved pairs and then pseudo-labels, as long as neither term is in a training pair yet.
    pub fn training_pairs(
        &self,
        decided: &DecidedPairs,
        source: &TermList,
        target: &TermList,
    ) -> Vec<[TermId; 2]> {
        let mut taken = [source, target].map(|list| vec![false; list.terms.len()]);
        let mut training_pairs: Vec<_> =
            decided.approved_pairs().chain(self.pseudo_labels.iter().copied()).collect();
        training_pairs.retain(|&[a, b]| {
            let is_free = !taken[0][a as usize] && !taken[1][b as usize];
            taken[0][a as usize] |= is_free;
            taken[1][b as usize] |= is_free;
            is_free
        });
        training_pairs
    }
}

/// The expected number of pairs in the assignment, at an overlap.
fn pairs(rows: &[BestEdges], standing: &[f32], overlap: Overlap, budget: &Budget) -> f32 {
    let (mut counted, mut offered) = (Scratch::new(budget), vec![0.0; standing.len()]);
    rows.iter().for_each(|edges| counted.push(edges.above(LEAST_COUNTED_ODDS).at_overlap(overlap)));
    let edges = counted.iter().flat_map(BestEdges::as_ref);
    for (edge, odds) in edges.zip(math::assignment_odds(&counted, standing)) {
        offered[edge.to as usize] += odds;
    }
    offered.iter().zip(standing).map(|(offered, held)| offered / (1.0 + offered + held)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Model;
    use crate::math::Edge;
    use crate::rank::tests::*;

    fn row(edges: &[(u32, f32)]) -> BestEdges {
        let mut all = [Edge { to: 0, odds: 0.0 }; 8];
        all.iter_mut().zip(edges).for_each(|(edge, &(to, odds))| *edge = Edge { to, odds });
        bytemuck::cast(all)
    }

    #[test]
    fn a_term_takes_its_second_choice_if_another_needs_the_first() {
        // The matchings weigh 1, 8, 4, 6 and 4 × 6, so the pairs have 8, 28 and 30 parts in 43.
        let rows = [row(&[(0, 8.0), (1, 4.0)]), row(&[(0, 6.0)])];
        let solved = SoftAssignment::solve(&rows, 2, &Default::default(), None, &Budget::default());
        assert_eq!(solved.pseudo_labels, [[1, 0], [0, 1], [0, 0]]);
        let first = solved.competition[0];
        assert_eq!(first.terms[..2], [1, 0]);
        assert_near(first.odds, [6.0, 8.0 / 5.0, 0.0]);
        assert_near([pairs(&rows, &[0.0; 2], Overlap::USUAL, &Budget::default())], [66.0 / 43.0]);
    }

    #[test]
    fn a_low_overlap_or_an_approved_pair_leaves_fewer_pairs() {
        let (rows, half) = ([row(&[(0, 4.0)])], Overlap { source: 0.5, target: 0.5 });
        let found = [(0.0, Overlap::USUAL), (0.0, half), (3.0, Overlap::USUAL)];
        assert_near(
            found.map(|(held, overlap)| pairs(&rows, &[held], overlap, &Budget::default())),
            [0.8, 0.5, 0.5],
        );
    }

    #[test]
    fn an_approved_pair_comes_first_and_no_term_is_in_two_training_pairs() {
        let (_folder, [ranker, _]) = rankers(Model::none(), false, |writer| {
            accept(writer, "a", "x");
            writer.add_terms("en", ["b", "c"]).unwrap();
            writer.add_terms("fr", ["y", "z"]).unwrap();
        });
        let (lexicons, budget) = ([&ranker.source, &ranker.target], Budget::default());
        let [a, b, c] = ["a", "b", "c"].map(|text| id(&ranker.source, text));
        let [x, y, z] = ["x", "y", "z"].map(|text| id(&ranker.target, text));
        let [decided, _] = DecidedPairs::gather(lexicons, 0).unwrap();
        let mut rows = [row(&[]); 3];
        rows[b as usize] = row(&[(x, 100.0), (y, 9.0)]);
        let mut solved = SoftAssignment::solve(&rows, 3, &decided, None, &budget);
        assert_eq!(solved.pseudo_labels, [[b, y]]);

        solved.pseudo_labels = vec![[b, x], [a, z], [b, y], [c, y], [b, z], [c, z]];
        let [source, target] =
            lexicons.map(|own| TermList::read(own, 0, (None, 0), &budget).unwrap());
        assert_eq!(solved.training_pairs(&decided, &source, &target), [[a, x], [b, y], [c, z]]);
    }
}
