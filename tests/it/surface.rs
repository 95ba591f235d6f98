//! What the crate promises.

use std::path::Path;
use std::process::Command;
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
    let path = root().join("tests/data/public-api.txt");
    let changelog = fs::read_to_string(root().join("CHANGELOG.md")).unwrap();
    let docs = env::var_os("RECORD").map(|_| Docs { manual: released_docs(), changelog });
    compare(&found, &path, docs.as_ref()).unwrap_or_else(|why| panic!("{why}"));
}

#[test]
fn a_removal_is_recorded_unless_it_breaks_the_docs_in_silence() {
    let scratch = Scratch::new();
    let [lookup, twin, new] = ["lookup", "look", "find"].map(|name| {
        format!("pub fn termbridge::Pair::{name}<Q: AsRef<str>>(&self) -> core::Option\n")
    });
    let path = scratch.write("api.txt", format!("{lookup}{twin}"));
    let mut docs = Docs { manual: "en_fr.lookup(query)".into(), changelog: "`lookups`".into() };
    assert_mentions(compare(&lookup, &path, None).unwrap_err(), &["RECORD=1", "::look<"]);
    assert_mentions(compare(&new, &path, Some(&docs)).unwrap_err(), &["CHANGELOG", "::lookup<"]);
    compare(&lookup, &path, Some(&docs)).unwrap();
    compare(&lookup, &path, None).unwrap();
    docs.changelog = "Call `find` in place of `Pair::lookup`.".into();
    compare(&new, &path, Some(&docs)).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), new);
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

struct Docs {
    manual: String,
    changelog: String,
}

/// The user docs as they were when the API was last recorded. Today's no longer name what is gone.
fn released_docs() -> String {
    let git =
        |arguments: &[&str]| succeeds(Command::new("git").current_dir(root()).args(arguments));
    let commit = git(&["log", "-1", "--format=%H", "--", "tests/data/public-api.txt"]);
    let grep = |pattern, paths: &[&str]| {
        git(&[&["grep", "-hIE", pattern, commit.trim(), "--"], paths].concat())
    };
    // The second pattern finds the lines of code in doc comments.
    grep(".", &["README.md", "docs", "examples"]) + &grep("^ *//[/!] .*[;{]$", &["src"])
}

/// With `docs`, records what was found. Otherwise it must be what was recorded.
fn compare(found: &str, record: &Path, docs: Option<&Docs>) -> Result<(), String> {
    let recorded = fs::read_to_string(record).unwrap();
    let only_in = |a: &str, b: &str| -> Vec<String> {
        a.lines().filter(|line| !b.lines().any(|other| other == *line)).map(String::from).collect()
    };
    let (mut gone, new) = (only_in(&recorded, found), only_in(found, &recorded));
    match docs {
        None if gone.is_empty() && new.is_empty() => Ok(()),
        None => {
            Err(format!("run `RECORD=1 .ci/api`, as these are gone: {gone:#?}, and new: {new:#?}"))
        }
        Some(Docs { manual, changelog }) => {
            gone.retain(|item| names(manual, item) && !names(changelog, item));
            if !gone.is_empty() {
                return Err(format!(
                    "the docs name these; say how to upgrade in CHANGELOG.md: {gone:#?}"
                ));
            }
            fs::write(record, found).map_err(|error| error.to_string())
        }
    }
}

/// Whether a text has the last name of an item's path as a word.
fn names(text: &str, item: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut paths =
        item.split(|c| !is_in_name(c) && c != ':').filter(|path| path.starts_with("termbridge::"));
    let name = paths.next().and_then(|path| path.trim_end_matches(':').rsplit(':').next());
    text.split(|c| !is_in_name(c)).any(|word| Some(word) == name)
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
