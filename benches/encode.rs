//! Terms encoded a second, model loading apart.
//!
//! `cargo bench --bench encode -- TERM_FILE [labse|minilm|DIR [int8|fp16|fp32 [auto|cpu|cuda]]]`

use std::error::Error;
use std::time::Instant;
use std::{env, fs};

use termbridge::{Device, ModelFinder, Precision};

const WARM_UP_TERMS: usize = 64;
/// As many as an index encodes at a time.
const CHUNK_TERMS: usize = 4096;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).filter(|word| word != "--bench").collect();
    let Some(file) = arguments.first() else {
        eprintln!("usage: cargo bench --bench encode -- TERM_FILE [MODEL] [PRECISION] [DEVICE]");
        return Ok(());
    };
    let name = arguments.get(1).map_or("minilm", String::as_str);
    let precision = arguments.get(2).map_or(Ok(Precision::Int8), |name| name.parse())?;
    let device = arguments.get(3).map_or(Ok(Device::Cpu), |name| name.parse())?;
    let model =
        ModelFinder::default().download(true).device(device).precision(precision).named(name)?;
    let text = fs::read_to_string(file)?;
    let terms: Vec<&str> = text.lines().filter(|line| !line.is_empty()).collect();
    let (encoder, lang) = (model.encoder().ok_or("the model has no encoder")?, "und".parse()?);

    let start = Instant::now();
    model.warm_up()?;
    eprintln!("loaded in {:.2?}", start.elapsed());
    encoder.encode(&lang, &terms[..terms.len().min(WARM_UP_TERMS)])?;

    let start = Instant::now();
    for chunk in terms.chunks(CHUNK_TERMS) {
        encoder.encode(&lang, chunk)?;
    }
    println!("{:.1}", terms.len() as f64 / start.elapsed().as_secs_f64());
    Ok(())
}
