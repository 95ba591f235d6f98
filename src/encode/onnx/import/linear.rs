//! Products with a weight matrix, which is where the time goes and the precisions differ.
//!
//! In int8, each output has its own weight scale and each token its own activation scale. Stock
//! dynamic quantisation has one scale for the whole batch. That lets a few outlying tokens wash out
//! the rest, and makes a phrase's vector depend on the other phrases.

use ndarray::{Array2, Axis};

use super::graph::{GraphBuilder, Value};
use crate::encode::onnx::device::Precision;
use crate::encode::onnx::proto::DataType;

const LEVELS: f32 = 127.0;
/// The runtime's fast kernels take unsigned activations.
const ZERO_POINT: u8 = 128;

/// Rows made ready for one or more products.
#[derive(Clone, Copy)]
pub(super) enum Operand {
    Floats(Value),
    Quantised { levels: Value, scales: Value },
}

impl GraphBuilder {
    pub fn operand(&mut self, rows: Value) -> Operand {
        if self.precision != Precision::Int8 {
            return Operand::Floats(rows);
        }
        let magnitudes = self.op("Abs", &[rows]);
        self.quantised(rows, magnitudes, 1e-12)
    }

    /// Makes an operand of rows whose values are never below `least`, a small negative number. That
    /// bound saves taking their absolute values.
    pub fn operand_above(&mut self, rows: Value, least: f32) -> Operand {
        match self.precision {
            Precision::Int8 => self.quantised(rows, rows, -least),
            _ => Operand::Floats(rows),
        }
    }

    /// Scales each row by the greatest of its `magnitudes`, or by `floor` if that is more.
    fn quantised(&mut self, rows: Value, magnitudes: Value, floor: f32) -> Operand {
        let last_axis = self.integers(&[-1]);
        let peaks = self.op("ReduceMax", &[magnitudes, last_axis]);
        let floor = self.floats(&[], &[floor]);
        let scales = self.op("Max", &[peaks, floor]);
        let inverse = self.op("Reciprocal", &[scales]);
        let unit = self.op("Mul", &[rows, inverse]);
        let [step, zero] = self.activation_grid();
        Operand::Quantised { levels: self.op("QuantizeLinear", &[unit, step, zero]), scales }
    }

    /// Multiplies by a matrix that has, as in PyTorch, one row for each output.
    pub fn product(&mut self, operand: Operand, matrix: &Array2<f32>) -> Value {
        let (outputs, inputs) = matrix.dim();
        match operand {
            Operand::Floats(rows) => {
                let weights =
                    self.floats(&[inputs, outputs], &Vec::from_iter(matrix.t().iter().copied()));
                self.op("MatMul", &[rows, weights])
            }
            Operand::Quantised { levels, scales } => {
                let steps = matrix
                    .fold_axis(Axis(1), 1e-12, |peak, weight| weight.abs().max(*peak))
                    / LEVELS;
                let weights =
                    Vec::from_iter((&matrix.t() / &steps).iter().map(|steps| steps.round() as i8));
                let weights = self.constant(DataType::I8, &[inputs, outputs], &weights);
                let steps = self.vector(&steps.to_vec());
                let [step, zero] = self.activation_grid();
                let unit = self.op("MatMulIntegerToFloat", &[levels, weights, step, steps, zero]);
                self.op("Mul", &[unit, scales])
            }
        }
    }

    /// The step and the zero point that spread -1 to 1 over a byte.
    fn activation_grid(&mut self) -> [Value; 2] {
        [self.floats(&[], &[LEVELS.recip()]), self.constant(DataType::U8, &[], &[ZERO_POINT])]
    }
}
