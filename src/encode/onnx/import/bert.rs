//! The forward pass of BERT and XLM-R, from token embeddings to one vector a phrase.
//!
//! The phrases of a batch have one length, so there is no attention mask.

use std::path::Path;

use ndarray::s;

use super::checkpoint::{Config, Head, SourceModel};
use super::graph::{GraphBuilder, Value};
use super::linear::Operand;
use super::weights::Weights;
use crate::encode::onnx::device::Precision;
use crate::encode::onnx::manifest::Pooling;
use crate::encode::onnx::proto::{Attribute, DataType};
use crate::error::Result;

/// The least value that GELU takes.
const GELU_TROUGH: f32 = -0.17;

pub(super) fn write_graph(
    checkpoint: &SourceModel,
    weights: &Weights,
    precision: Precision,
    path: &Path,
) -> Result<()> {
    let config = &checkpoint.config;
    let mut bert = Bert { graph: GraphBuilder::new(precision, path), config, weights };
    // A CPU sums a lone fp16 row in another order than a row among others.
    let may_narrow = checkpoint.pooling == Pooling::First && precision != Precision::Fp16;

    let mut states = bert.embed()?;
    for layer in 0..config.num_hidden_layers {
        let first_only = may_narrow && layer + 1 == config.num_hidden_layers;
        states = bert.layer(&format!("encoder.layer.{layer}"), states, first_only)?;
    }
    if precision == Precision::Fp16 {
        states = bert.graph.cast(states, DataType::F32);
    }
    // What follows is cheap, so it is exact.
    bert.graph.precision = Precision::Fp32;
    let mut vectors = bert.pool(states, checkpoint.pooling);
    for module in &checkpoint.head {
        vectors = bert.head(vectors, module)?;
    }
    bert.graph.write(vectors, config.hidden_size, checkpoint.dimensions, path)
}

struct Bert<'a> {
    graph: GraphBuilder,
    config: &'a Config,
    weights: &'a Weights,
}

impl Bert<'_> {
    fn embed(&mut self) -> Result<Value> {
        let Config { hidden_size: width, type_vocab_size, max_position_embeddings, .. } =
            *self.config;
        let table = |name: &str, rows| {
            self.weights.matrix(&format!("embeddings.{name}_embeddings.weight"), [rows, width])
        };
        // Every token is of the first type, so that row is added here, once.
        let types = table("token_type", type_vocab_size)?;
        let positions = table("position", max_position_embeddings)?;
        let offsets = &positions.slice(s![self.config.first_position().., ..]) + &types.row(0);

        let [gain, shift] = self.norm_weights("embeddings")?;
        let (length, epsilon) = (self.length(Value::Input), self.epsilon());
        let graph = &mut self.graph;
        let tokens = match graph.precision {
            Precision::Fp16 => graph.cast(Value::Input, DataType::F16),
            _ => Value::Input,
        };
        let offsets = graph.floats(offsets.shape(), &Vec::from_iter(offsets.iter().copied()));
        let start = graph.integers(&[0]);
        let offsets = graph.op("Slice", &[offsets, start, length]);
        let sum = graph.op("Add", &[tokens, offsets]);
        Ok(graph.op_with("LayerNormalization", &[sum, gain, shift], epsilon))
    }

    /// Adds one transformer layer. With `first_only`, every token is attended to, but only the
    /// first token's state is computed.
    fn layer(&mut self, name: &str, states: Value, first_only: bool) -> Result<Value> {
        let Config { hidden_size: width, intermediate_size: inner, .. } = *self.config;
        let context = self.graph.operand(states);
        let (states, asking) = if first_only {
            let first = self.first_token(states);
            (first, self.graph.operand(first))
        } else {
            (states, context)
        };

        let mut project = |part: &str, operand| {
            self.linear(&format!("{name}.attention.self.{part}"), operand, [width, width])
        };
        let (queries, query_bias) = project("query", asking)?;
        let (keys, key_bias) = project("key", context)?;
        let (values, value_bias) = project("value", context)?;
        let bias = self.graph.vector(&[query_bias, key_bias, value_bias].concat());
        let heads = [Attribute::int("num_heads", self.config.num_attention_heads as i64)];
        let mixed = self.graph.op_with("MultiHeadAttention", &[queries, keys, values, bias], heads);
        let mixed = self.graph.operand(mixed);
        let states = self.add_back(&format!("{name}.attention.output"), mixed, width, states)?;

        let operand = self.graph.operand(states);
        let (wide, bias) =
            self.linear(&format!("{name}.intermediate.dense"), operand, [inner, width])?;
        let bias = self.graph.vector(&bias);
        let wide = if self.fuses() {
            self.graph.op("BiasGelu", &[wide, bias])
        } else {
            let sum = self.graph.op("Sum", &[wide, bias]);
            self.graph.op("Gelu", &[sum])
        };
        let wide = self.graph.operand_above(wide, GELU_TROUGH);
        self.add_back(&format!("{name}.output"), wide, inner, states)
    }

    /// Projects a block's result, adds it to the states, and normalises.
    fn add_back(
        &mut self,
        name: &str,
        result: Operand,
        width: usize,
        states: Value,
    ) -> Result<Value> {
        let shape = [self.config.hidden_size, width];
        let (update, bias) = self.linear(&format!("{name}.dense"), result, shape)?;
        let bias = self.graph.vector(&bias);
        let [gain, shift] = self.norm_weights(name)?;
        Ok(if self.fuses() {
            let inputs = [update, states, gain, shift, bias];
            self.graph.op_with("SkipLayerNormalization", &inputs, self.epsilon())
        } else {
            let sum = self.graph.op("Sum", &[update, bias, states]);
            self.graph.op_with("LayerNormalization", &[sum, gain, shift], self.epsilon())
        })
    }

    /// Whether to use the runtime's fused operators, which suit a GPU. On a CPU they are slower
    /// than their parts, so the int8 graph has the parts. Those are joined by `Sum`, since the
    /// runtime would fuse an `Add` again.
    fn fuses(&self) -> bool {
        self.graph.precision != Precision::Int8
    }

    /// Multiplies the rows by a layer's weights. The bias is returned beside the product, because
    /// the next operator can add a bias at no cost.
    fn linear(
        &mut self,
        name: &str,
        rows: Operand,
        shape: [usize; 2],
    ) -> Result<(Value, Vec<f32>)> {
        let matrix = self.weights.matrix(&format!("{name}.weight"), shape)?;
        let bias = self.weights.read(&format!("{name}.bias"), &shape[..1])?;
        Ok((self.graph.product(rows, &matrix), bias))
    }

    fn pool(&mut self, states: Value, pooling: Pooling) -> Value {
        let token_axis = self.graph.integers(&[1]);
        let pooled = match pooling {
            Pooling::None | Pooling::First => self.first_token(states),
            Pooling::Max => self.graph.op("ReduceMax", &[states, token_axis]),
            // As a product, since `ReduceMean` sums in an order that depends on the batch.
            Pooling::Mean => {
                let length = self.length(states);
                let count = self.graph.cast(length, DataType::F32);
                let share = self.graph.op("Reciprocal", &[count]);
                let one = self.graph.integers(&[1]);
                let shape =
                    self.graph.op_with("Concat", &[one, length], [Attribute::int("axis", 0)]);
                let shares = self.graph.op("Expand", &[share, shape]);
                self.graph.op("MatMul", &[shares, states])
            }
        };
        self.graph.op("Squeeze", &[pooled, token_axis])
    }

    fn head(&mut self, vectors: Value, module: &Head) -> Result<Value> {
        let graph = &mut self.graph;
        let Head::Dense { weights, name, shape, bias, activation } = module else {
            return Ok(graph.op("LpNormalization", &[vectors]));
        };
        let weights = Weights::open(weights)?;
        let matrix = weights.matrix(&format!("{name}.weight"), *shape)?;
        let mut vectors = graph.product(Operand::Floats(vectors), &matrix);
        if *bias {
            let bias = graph.vector(&weights.read(&format!("{name}.bias"), &shape[..1])?);
            vectors = graph.op("Add", &[vectors, bias]);
        }
        Ok(graph.op(activation, &[vectors]))
    }

    fn norm_weights(&mut self, block: &str) -> Result<[Value; 2]> {
        let shape = [self.config.hidden_size];
        let gain = self.weights.read(&format!("{block}.LayerNorm.weight"), &shape)?;
        let shift = self.weights.read(&format!("{block}.LayerNorm.bias"), &shape)?;
        Ok([self.graph.vector(&gain), self.graph.vector(&shift)])
    }

    fn epsilon(&self) -> [Attribute; 1] {
        [Attribute::float("epsilon", self.config.layer_norm_eps)]
    }

    fn first_token(&mut self, states: Value) -> Value {
        let first = self.graph.integers(&[0]);
        self.graph.op_with("Gather", &[states, first], [Attribute::int("axis", 1)])
    }

    /// The number of tokens in each phrase.
    fn length(&mut self, states: Value) -> Value {
        let token_axis = [Attribute::int("start", 1), Attribute::int("end", 2)];
        self.graph.op_with("Shape", &[states], token_axis)
    }
}
