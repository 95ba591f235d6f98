//! The graph's recall, beside that of hnsw_rs with the same settings and the same distance.

use hnsw_rs::prelude::{Distance, Hnsw};

use super::link::{EF, LINKS};
use super::{Graph, Links};
use crate::math::{Scored, Top, Vector, VectorRef};
use crate::store::segment::vectors::VectorTable;
use crate::store::{BlockFile, BlockWriter};
use crate::term::Lang;

const DIMENSIONS: usize = 64;

/// hnsw_rs holds each vector as one item, so that the scale goes with the values.
struct Cosine;

impl Distance<VectorRef<'_>> for Cosine {
    fn eval(&self, a: &[VectorRef<'_>], b: &[VectorRef<'_>]) -> f32 {
        (1.0 - a[0].dot(b[0])).max(0.0)
    }
}

/// Terms come in tight clusters, and a query from another language lies further out.
fn clustered(count: usize, spread: f32, rng: &mut fastrand::Rng) -> Vec<Vector> {
    let one = |_| {
        let mut centre = fastrand::Rng::with_seed(rng.u64(..150));
        let floats = [(); DIMENSIONS].map(|()| centre.f32() - 0.5 + spread * (rng.f32() - 0.5));
        Vector::quantise(&floats).unwrap()
    };
    (0..count).map(one).collect()
}

fn ten_best(rows: impl Iterator<Item = u32>, query: &Vector, terms: &[Vector]) -> Vec<u32> {
    let mut top = Top::new(10);
    for id in rows {
        top.offer(Scored { id, score: query.view().dot(terms[id as usize].view()) });
    }
    top.best_first().iter().map(|found| found.id).collect()
}

fn written(terms: &[Vector], lang: &Lang) -> (VectorTable, Graph) {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, fill: &dyn Fn(&mut BlockWriter)| {
        let mut out = BlockWriter::create(folder.path().join(name)).unwrap();
        fill(&mut out);
        BlockFile::open(folder.path().join(name), Some(out.finish().unwrap())).unwrap()
    };
    let (keys, rows) =
        (vec![[0; 12]; terms.len()], Vec::from_iter(terms.iter().cloned().map(Some)));
    let table = file("vectors", &|out| {
        VectorTable::write(out, lang.as_str(), &keys, &rows, DIMENSIONS).unwrap()
    });
    let table = VectorTable::open(&table, lang.as_str(), DIMENSIONS).unwrap();
    let links = Links::build(&table, lang.as_str(), &Default::default(), &Default::default());
    let links = links.unwrap().unwrap();
    let graph =
        Graph::open(&file("graph", &|out| links.write(out, lang.as_str()).unwrap()), lang.as_str());
    (table, graph.unwrap().unwrap())
}

#[test]
fn recall_is_no_worse_than_that_of_hnsw_rs() {
    let mut rng = fastrand::Rng::with_seed(3);
    let (terms, queries) = (clustered(3000, 1.0, &mut rng), clustered(300, 3.0, &mut rng));
    let (table, graph) = written(&terms, &"en".parse().unwrap());

    let reference = Hnsw::new(LINKS, terms.len(), 16, EF, Cosine);
    terms.iter().enumerate().for_each(|(row, term)| reference.insert((&[term.view()], row)));

    for ef in [10, 24, 64] {
        let (mut own, mut theirs) = (0, 0);
        for query in &queries {
            let exact = ten_best(0..terms.len() as u32, query, &terms);
            let found = graph.search(&table, query.view(), [10, ef], &|_| Ok(true)).unwrap();
            own += found.iter().filter(|found| exact.contains(&found.id)).count();
            let found = reference.search(&[query.view()], 10, ef);
            theirs += found.iter().filter(|found| exact.contains(&(found.d_id as u32))).count();
        }
        assert!(own >= theirs && theirs > 1500, "at ef {ef}: {own} against {theirs} of 3,000");
    }
}
