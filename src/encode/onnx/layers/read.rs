//! Finds the layers' weights in an int8 graph, by the order in which `import` writes its operators.

use std::slice;

use super::attention::BLOCK;
use super::rows::Norm;
use crate::encode::onnx::graph_file::{ATTENTION, GraphFile};
use crate::encode::onnx::proto::NodeProto;

/// The outputs in the widest panel of any kernel.
const PANEL: usize = 64;

/// Which of a graph's layers are run.
#[derive(Clone, Copy)]
pub(crate) enum Depth<'a> {
    All,
    /// So many, on phrases without their two markers. Those have these vectors, and see only each other.
    Early {
        layers: usize,
        markers: &'a [f32],
    },
}

pub(super) struct StoredLayers<'a> {
    pub positions: Vec<f32>,
    pub embedding_norm: Norm<f32>,
    pub layers: Vec<Layer<StoredMatrix<'a>, f32>>,
    pub heads: usize,
    pub is_first_only: bool,
    pub markers: &'a [f32],
}

pub(super) struct Layer<M, T> {
    /// Those for the queries, the keys, the values and the mixture, and the feed-forward block's two.
    pub matrices: [M; 6],
    /// Those after the attention and after the feed-forward block.
    pub norms: [Norm<T>; 2],
}

pub(super) struct StoredMatrix<'a> {
    /// A row for each input.
    pub weights: &'a [i8],
    pub steps: Vec<f32>,
    pub biases: Vec<f32>,
}

impl<'a> StoredLayers<'a> {
    /// Returns `None` for any other graph, and for widths that do not fill the kernels' registers.
    pub fn read(graph: &'a GraphFile, depth: Depth<'a>) -> Option<StoredLayers<'a>> {
        let nodes = &graph.model.graph.node[..=graph.end_of_layers(graph.layers())?];
        let (count, markers) = match depth {
            Depth::All => (graph.layers(), &[][..]),
            Depth::Early { layers, markers } => (layers, markers),
        };
        let heads =
            nodes.iter().find(|node| node.op_type == ATTENTION)?.attribute.first()?.integer?;
        let is_first_only = markers.is_empty() && nodes.iter().any(|node| node.op_type == "Gather");
        let mut reader = NodeReader { graph, nodes: nodes.iter() };
        let (positions, embedding_norm) = (reader.floats("Slice", 0)?, reader.norm()?);
        let (width, heads) = (embedding_norm.gain.len(), usize::try_from(heads).ok()?);
        let layers = (0..count).map(|_| reader.layer(width)).collect::<Option<_>>()?;
        let fits = width.is_multiple_of(heads * BLOCK)
            && positions.len() > width
            && [positions.len(), markers.len()].iter().all(|size| size.is_multiple_of(width));
        fits.then_some(StoredLayers {
            positions,
            embedding_norm,
            layers,
            heads,
            is_first_only,
            markers,
        })
    }
}

/// Goes through a graph's nodes. Each call passes over those before the next of the kind that it reads.
struct NodeReader<'a> {
    graph: &'a GraphFile,
    nodes: slice::Iter<'a, NodeProto>,
}

impl<'a> NodeReader<'a> {
    fn next(&mut self, operator: &str) -> Option<&'a NodeProto> {
        self.nodes.find(|node| node.op_type == operator)
    }

    fn floats(&mut self, operator: &str, input: usize) -> Option<Vec<f32>> {
        let node = self.next(operator)?;
        self.floats_of(node, input)
    }

    fn floats_of(&self, node: &NodeProto, input: usize) -> Option<Vec<f32>> {
        let bytes = self.graph.constant(node.input.get(input)?)?;
        Some(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
    }

    fn norm(&mut self) -> Option<Norm<f32>> {
        let node = self.next("LayerNormalization")?;
        let (gain, shift) = (self.floats_of(node, 1)?, self.floats_of(node, 2)?);
        let fits =
            !gain.is_empty() && gain.len() == shift.len() && gain.len().is_multiple_of(PANEL);
        fits.then_some(Norm { gain, shift, epsilon: node.attribute.first()?.real? })
    }

    fn unbiased_matrix(&mut self) -> Option<StoredMatrix<'a>> {
        let node = self.next("MatMulIntegerToFloat")?;
        let weights = bytemuck::cast_slice(self.graph.constant(node.input.get(1)?)?);
        Some(StoredMatrix { weights, steps: self.floats_of(node, 3)?, biases: Vec::new() })
    }

    fn matrix(&mut self) -> Option<StoredMatrix<'a>> {
        let matrix = self.unbiased_matrix()?;
        Some(StoredMatrix { biases: self.floats("Sum", 1)?, ..matrix })
    }

    fn layer(&mut self, width: usize) -> Option<Layer<StoredMatrix<'a>, f32>> {
        let mut heads = [self.unbiased_matrix()?, self.unbiased_matrix()?, self.unbiased_matrix()?];
        for (matrix, biases) in heads.iter_mut().zip(self.floats(ATTENTION, 3)?.chunks(width)) {
            matrix.biases = biases.to_vec();
        }
        let ([query, key, value], output, first) = (heads, self.matrix()?, self.norm()?);
        let (widening, narrowing, second) = (self.matrix()?, self.matrix()?, self.norm()?);

        let (square, inner) = ([width; 2], widening.steps.len());
        let shapes = [square, square, square, square, [width, inner], [inner, width]];
        let (matrices, norms) = ([query, key, value, output, widening, narrowing], [first, second]);
        let has_shape = |(matrix, [inputs, outputs]): (&StoredMatrix<'_>, [usize; 2])| {
            [matrix.weights.len(), matrix.steps.len(), matrix.biases.len()]
                == [inputs * outputs, outputs, outputs]
        };
        let fits = inner > 0
            && inner.is_multiple_of(PANEL)
            && matrices.iter().zip(shapes).all(has_shape)
            && norms.iter().all(|norm| norm.gain.len() == width);
        fits.then_some(Layer { matrices, norms })
    }
}
