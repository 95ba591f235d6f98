//! Cuts a graph that `import` wrote down to its first layers, and to a phrase's own tokens.
//!
//! The opening and closing markers are two fifths of a short term. In the first layers they are
//! attended to but hardly change with the phrase. So their keys and values come from a copy of the
//! layers that sees the markers alone, which the runtime folds into constants as it loads.

use std::collections::HashSet;

use crate::encode::onnx::graph_file::{ATTENTION, GraphFile};
use crate::encode::onnx::proto::{Attribute, DataType, GraphProto, NodeProto, Tensor, ValueInfo};
use crate::error::Result;

/// The graph of so many layers. It takes the token vectors of phrases without their markers, and gives
/// those tokens' states. `markers` has the token vectors of the two markers.
pub(super) fn shorten(mut graph: GraphFile, layers: usize, markers: &[f32]) -> Result<Vec<u8>> {
    let last = graph.end_of_layers(layers);
    last.and_then(|last| rewrite(&mut graph.model.graph, last, markers))
        .ok_or_else(|| graph.foreign())?;
    graph.into_bytes()
}

fn rewrite(graph: &mut GraphProto, last: usize, markers: &[f32]) -> Option<()> {
    let (input, output) = (graph.input.first()?.name.clone(), graph.output.first()?.name.clone());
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
