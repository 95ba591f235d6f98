//! `--overlap`, by which a user says how many terms have a partner.

use termbridge::{Lang, WriterOptions};

use super::values;

#[derive(clap::Args)]
pub struct OverlapArgs {
    /// The share of the shorter list's terms that have a partner, as in 0.15, 15% or en-fr=15%. The
    /// index keeps it, until `auto` has it estimated again
    #[arg(long, value_name = "[PAIR=]SHARE", value_parser = stated)]
    overlap: Vec<Stated>,
}

#[derive(Clone)]
struct Stated {
    pair: Option<(Lang, Lang)>,
    share: Option<f32>,
}

impl OverlapArgs {
    pub fn state(&self, options: WriterOptions) -> WriterOptions {
        self.overlap.iter().fold(options, |options, Stated { pair, share }| match pair {
            Some((a, b)) => options.pair_overlap(a, b, *share),
            None => options.overlap(*share),
        })
    }
}

fn stated(text: &str) -> Result<Stated, String> {
    let (pair, share) = match text.split_once('=') {
        Some((pair, share)) => (Some(values::language_pair(pair.trim())?), share.trim()),
        None => (None, text.trim()),
    };
    if share.eq_ignore_ascii_case("auto") {
        return Ok(Stated { pair, share: None });
    }
    let (number, whole) = share.strip_suffix('%').map_or((share, 1.0), |number| (number, 100.0));
    let share = number.trim().replace(',', ".").parse::<f32>().ok().map(|number| number / whole);
    match share.filter(|share| (0.0..=1.0).contains(share)) {
        None => Err("write a share from 0 to 1, a percentage such as 15%, or auto".to_owned()),
        share => Ok(Stated { pair, share }),
    }
}
