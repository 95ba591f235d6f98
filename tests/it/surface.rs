//! What the crate promises.

use std::path::Path;
use std::{env, fs};

use crate::support::*;

#[test]
#[ignore = "needs rustdoc's JSON, which .ci/api makes"]
fn the_public_api_is_the_recorded_one() {
    let json = env::var("RUSTDOC_JSON").unwrap();
    let api =
        public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build().unwrap();
    let api = api.to_string();
    let lines = api.lines().filter(|line| !is_noise(line));
    let found: String = lines.map(|line| format!("{line}\n")).collect();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/public-api.txt");
    compare(&found, &path, env::var_os("RECORD").is_some()).unwrap_or_else(|why| panic!("{why}"));
}

#[test]
fn recording_approves_an_addition_and_never_a_removal() {
    let scratch = Scratch::new();
    let path = scratch.write("api.txt", "a\nb\n");
    assert_mentions(compare("a\nc\n", &path, true).unwrap_err(), &["gone", "b"]);
    assert_mentions(compare("a\nb\nc\n", &path, false).unwrap_err(), &["RECORD=1", "c"]);
    assert_eq!(fs::read_to_string(&path).unwrap(), "a\nb\n");
    compare("a\nb\nc\n", &path, true).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "a\nb\nc\n");
}

fn compare(found: &str, record: &Path, may_add: bool) -> Result<(), String> {
    let recorded = fs::read_to_string(record).unwrap();
    let only_in = |a: &str, b: &str| -> Vec<String> {
        a.lines().filter(|line| !b.lines().any(|other| other == *line)).map(String::from).collect()
    };
    let (broken, new) = (only_in(&recorded, found), only_in(found, &recorded));
    if !broken.is_empty() {
        return Err(format!("these are promised, and gone: {broken:#?}"));
    }
    if may_add {
        fs::write(record, found).unwrap();
    } else if !new.is_empty() {
        return Err(format!("to promise these, run `RECORD=1 .ci/api`: {new:#?}"));
    }
    Ok(())
}

/// Unstable marker traits, and the methods that a listed `impl` implies.
fn is_noise(line: &str) -> bool {
    ["Freeze for", "UnsafeUnpin for", "StructuralPartialEq for", "impl !"]
        .iter()
        .any(|noise| line.contains(noise))
        || ["clone", "fmt", "eq", "hash<", "cmp", "partial_cmp", "serialize<", "deserialize<"]
            .iter()
            .any(|method| {
                line.contains(&format!(
                    "::{method}{}",
                    if method.ends_with('<') { "" } else { "(" }
                ))
            })
}
