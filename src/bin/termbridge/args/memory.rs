//! `--memory`, which bounds a commit's heap.

use termbridge::WriterOptions;

#[derive(clap::Args)]
pub struct MemoryArgs {
    /// The memory that large tables may take before they move to temporary files, as in 500MB or
    /// 4GB [default: 1GB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory: Option<usize>,
}

impl MemoryArgs {
    pub fn limit(&self, options: WriterOptions) -> WriterOptions {
        if let Some(bytes) = self.memory { options.memory(bytes) } else { options }
    }
}

/// Parses a size such as `500MB`. A bare number is refused, since programs disagree on whether one
/// counts bytes or megabytes.
fn size(text: &str) -> Result<usize, &'static str> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let bytes = || {
        let (base, power) = match unit.strip_suffix('b').unwrap_or(unit).as_bytes() {
            [] if !unit.is_empty() => (1f64, 0),
            [prefix] => (1000.0, "kmgt".find(char::from(*prefix))? + 1),
            [prefix, b'i'] => (1024.0, "kmgt".find(char::from(*prefix))? + 1),
            _ => return None,
        };
        let number: f64 = number.trim().parse().ok().filter(|number| *number >= 0.0)?;
        Some((number * base.powi(power as i32)) as usize)
    };
    bytes().ok_or("write a number and a unit, as in 500MB or 1.5GB")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_size_needs_its_unit() {
        for (text, bytes) in [
            ("500MB", 500_000_000),
            ("1.5g", 1_500_000_000),
            (" 2 GiB ", 1 << 31),
            ("64Ki", 65_536),
            ("4096B", 4096),
        ] {
            assert_eq!(super::size(text), Ok(bytes), "{text}");
        }
        for text in ["", "500", "GB", "-1GB", "1,500MB", "2XB", "1e3MB"] {
            assert!(super::size(text).is_err(), "{text}");
        }
    }
}
