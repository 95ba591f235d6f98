//! Builds an ONNX graph one operator at a time.

use std::fs;
use std::path::Path;

use half::f16;
use half::vec::HalfFloatVecExt;
use prost::Message;

use crate::encode::onnx::device::Precision;
use crate::encode::onnx::proto::{self, Attribute, DataType, OperatorSet, StringEntry, ValueInfo};
use crate::error::{IoContext, Result};

pub(super) const INPUT: &str = "token_vectors";
pub(super) const OUTPUT: &str = "phrase_vectors";

/// The domain of ONNX Runtime's fused operators, and those of them that are used.
const FUSED_DOMAIN: &str = "com.microsoft";
const FUSED: [&str; 5] =
    ["BiasGelu", "Gelu", "MatMulIntegerToFloat", "MultiHeadAttention", "SkipLayerNormalization"];

/// Larger constants go in a file beside the graph, which the runtime maps instead of parsing.
const INLINE_BYTES: usize = 256;
const ALIGNMENT: usize = 64;

/// A tensor in the graph.
#[derive(Clone, Copy)]
pub(super) enum Value {
    Input,
    Numbered(usize),
}

impl Value {
    fn name(self) -> String {
        match self {
            Value::Input => INPUT.to_owned(),
            Value::Numbered(number) => format!("v{number}"),
        }
    }
}

pub(super) struct GraphBuilder {
    /// How the operators and constants that are added next compute.
    pub precision: Precision,
    proto: proto::GraphProto,
    data_file: String,
    data: Vec<u8>,
}

impl GraphBuilder {
    pub fn new(precision: Precision, path: &Path) -> GraphBuilder {
        let data_file = format!("{}.data", path.file_name().unwrap_or_default().display());
        GraphBuilder { precision, proto: proto::GraphProto::default(), data_file, data: Vec::new() }
    }

    pub fn op(&mut self, operator: &str, inputs: &[Value]) -> Value {
        self.op_with(operator, inputs, [])
    }

    pub fn op_with(
        &mut self,
        operator: &str,
        inputs: &[Value],
        attributes: impl Into<Vec<Attribute>>,
    ) -> Value {
        let output = self.next_value();
        let inputs = inputs.iter().map(|input| input.name()).collect();
        self.proto.node.push(proto::NodeProto {
            attribute: attributes.into(),
            domain: if FUSED.contains(&operator) { FUSED_DOMAIN } else { "" }.to_owned(),
            ..proto::NodeProto::new(operator, inputs, output.name())
        });
        output
    }

    pub fn cast(&mut self, value: Value, to: DataType) -> Value {
        self.op_with("Cast", &[value], [Attribute::int("to", to as i64)])
    }

    /// A constant in the floats that the graph computes with.
    pub fn floats(&mut self, shape: &[usize], values: &[f32]) -> Value {
        match self.precision {
            Precision::Fp16 => {
                self.constant(DataType::F16, shape, &Vec::<f16>::from_f32_slice(values))
            }
            _ => self.constant(DataType::F32, shape, values),
        }
    }

    pub fn vector(&mut self, values: &[f32]) -> Value {
        self.floats(&[values.len()], values)
    }

    pub fn integers(&mut self, values: &[i64]) -> Value {
        self.constant(DataType::I64, &[values.len()], values)
    }

    pub fn constant<T: bytemuck::Pod>(
        &mut self,
        element: DataType,
        shape: &[usize],
        values: &[T],
    ) -> Value {
        let value = self.next_value();
        let mut tensor = proto::Tensor::inline(value.name(), element, shape, values);
        if tensor.raw_data.len() > INLINE_BYTES {
            let bytes = std::mem::take(&mut tensor.raw_data);
            self.data.resize(self.data.len().next_multiple_of(ALIGNMENT), 0);
            let place = [
                ("location", self.data_file.clone()),
                ("offset", self.data.len().to_string()),
                ("length", bytes.len().to_string()),
            ];
            tensor.external_data =
                place.map(|(key, value)| StringEntry { key: key.into(), value }).into();
            tensor.is_external = true;
            self.data.extend(bytes);
        }
        self.proto.initializer.push(tensor);
        value
    }

    /// Writes a graph that maps `width` numbers a token to `dimensions` numbers a phrase.
    pub fn write(
        mut self,
        result: Value,
        width: usize,
        dimensions: usize,
        path: &Path,
    ) -> Result<()> {
        self.proto.node.push(proto::NodeProto::new("Identity", vec![result.name()], OUTPUT.into()));
        let model = proto::ModelProto {
            ir_version: 8,
            producer_name: "termbridge".to_owned(),
            opset_import: [("", 18), (FUSED_DOMAIN, 1)]
                .map(|(domain, version)| OperatorSet { domain: domain.into(), version })
                .into(),
            graph: proto::GraphProto {
                name: "encoder".to_owned(),
                input: vec![ValueInfo::floats(INPUT, &["phrases", "tokens"], width)],
                output: vec![ValueInfo::floats(OUTPUT, &["phrases"], dimensions)],
                ..self.proto
            },
        };
        let data_path = path.with_file_name(&self.data_file);
        fs::write(&data_path, self.data).cannot("write", &data_path)?;
        fs::write(path, model.encode_to_vec()).cannot("write", path)
    }

    fn next_value(&self) -> Value {
        Value::Numbered(self.proto.node.len() + self.proto.initializer.len())
    }
}
