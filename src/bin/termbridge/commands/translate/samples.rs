//! The model-written sample files, which the command carries so that its docs work with no checkout.

use std::path::Path;
use std::{fs, io};

use crate::outcome::Outcome;

/// A file's path in the repository, and its text.
type Sample = (&'static str, &'static str);

macro_rules! sample {
    ($path:literal) => {
        ($path, include_str!(concat!("../../../../../", $path)))
    };
}

pub const GLOSSARY: Sample = sample!("index/sample.csv");

/// Terms that the glossary lacks, each list with its language.
pub const UNPAIRED: [(&str, Sample); 2] =
    [("en", sample!("index/sample-en.txt")), ("fr", sample!("index/sample-fr.txt"))];

const OTHERS: [Sample; 6] = [
    sample!("examples/app/de.json"),
    sample!("examples/app/en.json"),
    sample!("examples/shop/judgements.tsv"),
    sample!("examples/shop/products.jsonl"),
    sample!("examples/texts/en/turbines.md"),
    sample!("examples/texts/fr/turbines.md"),
];

/// Writes the samples that a folder lacks, and replaces no file.
pub fn write(folder: &Path) -> Outcome {
    for (name, text) in [GLOSSARY].into_iter().chain(UNPAIRED.map(|list| list.1)).chain(OTHERS) {
        let path = folder.join(name);
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            io::Write::write_all(&mut fs::File::create_new(&path)?, text.as_bytes())
        };
        match write() {
            Ok(()) => report!("Wrote {}", path.display()),
            Err(_) if path.is_file() => report!("Kept {}, which was there", path.display()),
            Err(cause) => {
                return Err(format!(
                    "cannot write {}: {cause}; name another folder",
                    path.display()
                )
                .into());
            }
        }
    }
    Ok(())
}
