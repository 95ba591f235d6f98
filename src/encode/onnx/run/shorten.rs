//! Cuts a graph that `import` wrote down to its first layers, and to a phrase's own tokens.
//!
//! The opening and closing markers are two fifths of a short term. In the first layers they are
//! attended to but hardly change with the phrase. So their keys and values come from a copy of the
//! layers that sees the markers alone, which the runtime folds into constants as it loads.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use prost::Message;

use super::token_table;
use crate::encode::onnx::proto::{
    Attribute, DataType, GraphProto, ModelProto, NodeProto, Tensor, ValueInfo,
};
use crate::encode::onnx::unusable;
use crate::error::{Error, IoContext, Result};

/// Five layers in twelve are run.
const SHARE: [usize; 2] = [5, 12];
const FEWEST_LAYERS: usize = 4;
const ATTENTION: &str = "MultiHeadAttention";

/// Returns the shortened graph and its number of layers, or `None` if the graph has few layers.
///
/// The new graph takes the token vectors of phrases without their markers, and gives those tokens'
/// states. `markers` has the token vectors of the two markers.
pub(super) fn shorten(path: &Path, markers: &[f32]) -> Result<Option<(Vec<u8>, u32)>> {
    let bytes = fs::read(path).cannot("read", path)?;
    let mut model = ModelProto::decode(&bytes[..]).map_err(|_| foreign(path))?;
    let graph = &mut model.graph;
    let all = graph.node.iter().filter(|node| node.op_type == ATTENTION).count();
    if all < FEWEST_LAYERS {
        return Ok(None);
    }
    let layers = (all * SHARE[0]).div_ceil(SHARE[1]);
    rewrite(graph, layers, markers).ok_or_else(|| foreign(path))?;
    let used: HashSet<&String> = graph.node.iter().flat_map(|node| &node.input).collect();
    graph.initializer.retain(|tensor| used.contains(&tensor.name));
    // A graph that is loaded from memory has no folder to find its weights in.
    for tensor in graph.initializer.iter_mut().filter(|tensor| tensor.is_external) {
        tensor.raw_data = external_bytes(tensor, path)?;
        (tensor.is_external, tensor.external_data) = (false, Vec::new());
    }
    Ok(Some((model.encode_to_vec(), layers as u32)))
}

fn rewrite(graph: &mut GraphProto, layers: usize, markers: &[f32]) -> Option<()> {
    let (input, output) = (graph.input.first()?.name.clone(), graph.output.first()?.name.clone());
    // The embeddings end in a norm, and each layer has two.
    let is_norm = |&at: &usize| graph.node[at].op_type.ends_with("LayerNormalization");
    let last = (0..graph.node.len()).filter(is_norm).nth(2 * layers)?;
    graph.node.truncate(last + 1);
    let (nodes, width) = (std::mem::take(&mut graph.node), markers.len() / 2);
    let states = nodes[last].output.first()?;

    let computed: HashSet<&String> =
        nodes.iter().flat_map(|node| &node.output).chain([&input]).collect();
    let of_markers = |name: &String| {
        if computed.contains(name) { format!("markers/{name}") } else { name.clone() }
    };
    graph.node.extend(nodes.iter().map(|node| NodeProto {
        input: node.input.iter().map(of_markers).collect(),
        output: node.output.iter().map(of_markers).collect(),
        ..node.clone()
    }));
    graph.initializer.extend([
        Tensor::inline(of_markers(&input), DataType::F32, &[1, 2, width], markers),
        Tensor::inline("one".into(), DataType::I64, &[1], &[1i64]),
    ]);

    let mut add = |operator: &str, inputs: &[&str], output: &str, attribute: Vec<Attribute>| {
        let inputs = inputs.iter().map(|&name| name.to_owned()).collect();
        graph.node.push(NodeProto { attribute, ..NodeProto::new(operator, inputs, output.into()) });
    };
    let axis = |axis| vec![Attribute::int("axis", axis)];
    add("Shape", &[&input], "phrases", vec![Attribute::int("end", 1)]);
    add("Concat", &["phrases", "one", "one"], "each phrase", axis(0));
    let mut body = nodes.clone();
    for node in &mut body {
        match (&*node.op_type, &mut node.input[..]) {
            // The only slice is that of the positions, and the opening marker has the first.
            ("Slice", [_, start, end]) => {
                add("Add", &[end, "one"], "end", vec![]);
                (*start, *end) = ("one".into(), "end".into());
            }
            (ATTENTION, [_, keys, values, ..]) => {
                for own in [keys, values] {
                    let [repeated, joined] =
                        ["repeated", "joined"].map(|step| format!("{step}/{own}"));
                    add("Expand", &[&of_markers(own), "each phrase"], &repeated, vec![]);
                    add("Concat", &[&repeated, own], &joined, axis(1));
                    *own = joined;
                }
            }
            _ => {}
        }
    }
    add("Cast", &[states], &output, vec![Attribute::int("to", DataType::F32 as i64)]);
    // The runtime sorts the nodes itself.
    graph.node.extend(body);
    graph.output = vec![ValueInfo::floats(&output, &["phrases", "tokens"], width)];
    Some(())
}

fn external_bytes(tensor: &Tensor, graph: &Path) -> Result<Vec<u8>> {
    let entry = |key| Some(&tensor.external_data.iter().find(|entry| entry.key == key)?.value);
    let number = |key| entry(key)?.parse::<usize>().ok();
    let file = entry("location").ok_or_else(|| foreign(graph))?;
    let bytes = token_table::map(&graph.with_file_name(file))?;
    let own = || bytes.get(number("offset")?..)?.get(..number("length")?);
    own().map(<[u8]>::to_vec).ok_or_else(|| foreign(graph))
}

fn foreign(graph: &Path) -> Error {
    unusable("it is not as termbridge wrote it; delete the model and get it again")
        .within(graph.display())
}
