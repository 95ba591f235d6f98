//! `termbridge model check`: each precision's parity and speed on a device.

use std::time::{Duration, Instant};

use termbridge::{Device, Model, Precision};

use super::encode::vectors;
use super::generated;
use super::probes::PROBES;
use crate::args::{finder, settle_device};
use crate::outcome::Outcome;
use crate::print;

/// Below this mean cosine a precision starts to change which translation comes first.
const SOUND_PARITY: f32 = 0.995;

const TIMED_FOR: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(after_help = "Example:\n  termbridge model check minilm --device cuda")]
pub struct Args {
    /// labse, minilm or a model folder [default: a small one with random weights, made on the spot]
    name: Option<String>,
    /// Where to encode
    #[arg(long, value_name = "auto|cpu|cuda", default_value = "auto")]
    device: Device,
}

pub fn run(Args { name, device }: Args, offline: bool) -> Outcome {
    device.check()?;
    let folder = tempfile::tempdir()
        .map_err(|cause| format!("cannot make a temporary folder: {cause}; set TMPDIR"))?;
    let generated = folder.path().join("generated");
    if name.is_none() {
        let model = generated::model(folder.path(), &generated)?.with_device(device);
        // The library's advice would name a folder that is about to go.
        if offline && !model.has_runtime() {
            return Err(format!("ONNX Runtime is not on this machine, and --offline forbids a download; run `termbridge model fetch minilm --device {device}`, or point ORT_DYLIB_PATH at the library").into());
        }
    }
    let name = name.map_or(generated.to_string_lossy(), Into::into);
    // Asking for fp32 has a preset fetched with every precision. Each is then named in turn.
    let model = finder(device, offline).precision(Precision::Fp32).named(&name)?;
    let model = settle_device(model)?;
    let device = model.device()?;
    if let Some(first) = compare(&model, device, true)?.first() {
        let advice = "use another --precision or --device";
        return Err(format!("{first} on {device} strays from fp32 on the CPU; {advice}").into());
    }
    Ok(())
}

/// Prints how near each precision on the device comes to fp32 on the CPU, and returns those that stray.
pub(super) fn compare(model: &Model, device: Device, timed: bool) -> Outcome<Vec<Precision>> {
    let on = |device, precision| model.clone().with_device(device).with_precision(precision);
    let lang = "und".parse()?;
    let exact = vectors(&on(Device::Cpu, Precision::Fp32), &lang, PROBES)?;
    let (mut rows, mut strays) = (Vec::new(), Vec::new());
    for precision in [Precision::Fp32, Precision::Fp16, Precision::Int8] {
        if precision == Precision::Int8 && device == Device::Cuda {
            continue;
        }
        let model = on(device, precision);
        let found = vectors(&model, &lang, PROBES)?;
        let pairs = exact.iter().flatten().zip(found.iter().flatten());
        let cosines: Vec<f32> = pairs.map(|(a, b)| cosine(a, b)).collect();
        let mean = cosines.iter().sum::<f32>() / cosines.len() as f32;
        let is_sound = mean >= SOUND_PARITY;
        if !is_sound {
            strays.push(precision);
        }
        rows.push(vec![
            precision.to_string(),
            format!("{mean:.5}"),
            format!("{:.5}", cosines.into_iter().fold(1.0, f32::min)),
            if timed { format!("{:.0}", terms_a_second(&model)?) } else { String::new() },
            if is_sound { "" } else { "low: prefer --precision fp32" }.to_owned(),
        ]);
    }
    print::table(&["precision", "mean cosine", "least", "terms a second", ""], &rows)?;
    Ok(strays)
}

/// The model's speed, on as many phrases at a time as a build would give it.
fn terms_a_second(model: &Model) -> Outcome<f64> {
    let size = model.encoder().map_or(0, |encoder| encoder.batch_size());
    let phrases: Vec<&str> = PROBES.iter().copied().cycle().take(size).collect();
    let (start, mut done) = (Instant::now(), 0);
    while start.elapsed() < TIMED_FOR {
        done += vectors(model, &"und".parse()?, &phrases)?.len();
    }
    Ok(done as f64 / start.elapsed().as_secs_f64())
}

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}
