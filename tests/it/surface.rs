//! What the crate promises, and how its modules may depend on each other.

use std::path::Path;
use std::{env, fs};

use walkdir::WalkDir;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[test]
#[ignore = "needs rustdoc's JSON, which .ci/api makes"]
fn the_public_api_is_the_recorded_one() {
    let json = env::var("RUSTDOC_JSON").unwrap();
    let api =
        public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build().unwrap();
    let api = api.to_string();
    let lines = api.lines().filter(|line| !is_noise(line));
    let found: String = lines.map(|line| format!("{line}\n")).collect();
    let path = root().join("tests/data/public-api.txt");
    if env::var_os("RECORD").is_some() {
        fs::write(&path, &found).unwrap();
    }
    let recorded = fs::read_to_string(path).unwrap();
    let only_in = |a: &str, b: &str| -> Vec<String> {
        a.lines().filter(|line| !b.lines().any(|other| other == *line)).map(String::from).collect()
    };
    let (broken, new) = (only_in(&recorded, &found), only_in(&found, &recorded));
    assert!(broken.is_empty(), "these are promised, and gone: {broken:#?}");
    assert!(new.is_empty(), "to promise these, run `RECORD=1 .ci/api`: {new:#?}");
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

#[test]
fn a_module_uses_only_those_above_it_in_the_architecture() {
    let architecture = fs::read_to_string(root().join("ARCHITECTURE.md")).unwrap();
    let rows = architecture.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let modules: Vec<&str> = rows.collect();
    assert!(modules.len() > 8);
    for (at, module) in modules.iter().enumerate() {
        let files = WalkDir::new(root().join("src").join(module)).into_iter().map(Result::unwrap);
        for file in files.filter(|file| file.file_type().is_file()) {
            let source = fs::read_to_string(file.path()).unwrap();
            for below in &modules[at + 1..] {
                assert!(!source.contains(&format!("crate::{below}::")), "{file:?} uses {below}");
            }
        }
    }
}
