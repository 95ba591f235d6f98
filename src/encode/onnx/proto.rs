//! The part of ONNX's protobuf schema that termbridge writes. Tags are those of `onnx.proto`.

use prost::Message;

/// The element types of tensors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DataType {
    F32 = 1,
    U8 = 2,
    I8 = 3,
    I64 = 7,
    F16 = 10,
}

#[derive(Message)]
pub(super) struct ModelProto {
    #[prost(int64, tag = 1)]
    pub ir_version: i64,
    #[prost(string, tag = 2)]
    pub producer_name: String,
    #[prost(message, required, tag = 7)]
    pub graph: GraphProto,
    #[prost(message, repeated, tag = 8)]
    pub opset_import: Vec<OperatorSet>,
}

#[derive(Message)]
pub(super) struct OperatorSet {
    #[prost(string, tag = 1)]
    pub domain: String,
    #[prost(int64, tag = 2)]
    pub version: i64,
}

#[derive(Message)]
pub(super) struct GraphProto {
    #[prost(message, repeated, tag = 1)]
    pub node: Vec<NodeProto>,
    #[prost(string, tag = 2)]
    pub name: String,
    #[prost(message, repeated, tag = 5)]
    pub initializer: Vec<Tensor>,
    #[prost(message, repeated, tag = 11)]
    pub input: Vec<ValueInfo>,
    #[prost(message, repeated, tag = 12)]
    pub output: Vec<ValueInfo>,
}

#[derive(Clone, Message)]
pub(super) struct NodeProto {
    #[prost(string, repeated, tag = 1)]
    pub input: Vec<String>,
    #[prost(string, repeated, tag = 2)]
    pub output: Vec<String>,
    #[prost(string, tag = 4)]
    pub op_type: String,
    #[prost(message, repeated, tag = 5)]
    pub attribute: Vec<Attribute>,
    #[prost(string, tag = 7)]
    pub domain: String,
}

impl NodeProto {
    /// A standard operator with one output and no attribute.
    pub fn new(operator: &str, input: Vec<String>, output: String) -> NodeProto {
        NodeProto { input, output: vec![output], op_type: operator.into(), ..NodeProto::default() }
    }
}

#[derive(Clone, Message)]
pub(super) struct Attribute {
    #[prost(string, tag = 1)]
    name: String,
    #[prost(float, optional, tag = 2)]
    pub real: Option<f32>,
    #[prost(int64, optional, tag = 3)]
    pub integer: Option<i64>,
    #[prost(int32, tag = 20)]
    kind: i32,
}

impl Attribute {
    pub fn float(name: &str, value: f32) -> Attribute {
        Attribute { name: name.into(), real: Some(value), integer: None, kind: 1 }
    }

    pub fn int(name: &str, value: i64) -> Attribute {
        Attribute { name: name.into(), real: None, integer: Some(value), kind: 2 }
    }
}

#[derive(Message)]
pub(super) struct Tensor {
    #[prost(int64, repeated, tag = 1)]
    pub dims: Vec<i64>,
    #[prost(int32, tag = 2)]
    pub data_type: i32,
    #[prost(string, tag = 8)]
    pub name: String,
    #[prost(bytes, tag = 9)]
    pub raw_data: Vec<u8>,
    #[prost(message, repeated, tag = 13)]
    pub external_data: Vec<StringEntry>,
    #[prost(bool, tag = 14)]
    pub is_external: bool,
}

impl Tensor {
    /// A constant whose values are in the graph itself.
    pub fn inline<T: bytemuck::Pod>(
        name: String,
        element: DataType,
        shape: &[usize],
        values: &[T],
    ) -> Tensor {
        Tensor {
            dims: shape.iter().map(|&size| size as i64).collect(),
            data_type: element as i32,
            name,
            raw_data: bytemuck::cast_slice(values).to_vec(),
            ..Tensor::default()
        }
    }
}

#[derive(Message)]
pub(super) struct StringEntry {
    #[prost(string, tag = 1)]
    pub key: String,
    #[prost(string, tag = 2)]
    pub value: String,
}

#[derive(Message)]
pub(super) struct ValueInfo {
    #[prost(string, tag = 1)]
    pub name: String,
    #[prost(message, required, tag = 2)]
    kind: Type,
}

impl ValueInfo {
    /// A tensor of floats, whose axes vary but for the last.
    pub fn floats(name: &str, varying: &[&str], last: usize) -> ValueInfo {
        let named = varying.iter().map(|&axis| Dimension { size: None, name: Some(axis.into()) });
        let dim = named.chain([Dimension { size: Some(last as i64), name: None }]).collect();
        let tensor = TensorType { element: DataType::F32 as i32, shape: ShapeProto { dim } };
        ValueInfo { name: name.into(), kind: Type { tensor } }
    }
}

#[derive(Message)]
struct Type {
    #[prost(message, required, tag = 1)]
    tensor: TensorType,
}

#[derive(Message)]
struct TensorType {
    #[prost(int32, tag = 1)]
    element: i32,
    #[prost(message, required, tag = 2)]
    shape: ShapeProto,
}

#[derive(Message)]
struct ShapeProto {
    #[prost(message, repeated, tag = 1)]
    dim: Vec<Dimension>,
}

#[derive(Message)]
struct Dimension {
    #[prost(int64, optional, tag = 1)]
    size: Option<i64>,
    #[prost(string, optional, tag = 2)]
    name: Option<String>,
}
