//! Runs the commands of docs/guide.md, and compares what they print with what it shows.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use walkdir::WalkDir;

use super::MINILM;
use crate::support::*;

fn words(line: &str) -> Vec<&str> {
    line.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect()
}

/// A date is no figure, and the guide's is not today's.
fn figures(line: &str) -> Vec<f64> {
    line.split_whitespace().filter_map(|word| word.trim_end_matches(',').parse().ok()).collect()
}

/// Whether a printed line has the words of a shown one, and about its figures. Processors differ a
/// little in those, and so in which row of a span is first and names it.
fn is_shown(printed: &str, shown: &str) -> bool {
    let is_later_row = printed.starts_with(' ') && words(printed) == words(shown)[1..];
    let is_near = |(own, shown): (&f64, f64)| (own - shown).abs() <= (0.1 * shown).max(0.05);
    let (own, shown_figures) = (figures(printed), figures(shown));
    (words(printed) == words(shown) || is_later_row)
        && own.len() == shown_figures.len()
        && own.iter().zip(shown_figures).all(is_near)
}

#[test]
fn every_command_of_the_guide_prints_what_it_shows() {
    LazyLock::force(&MINILM);
    let (scratch, root) = (Scratch::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let samples = WalkDir::new(root.join("examples")).into_iter().map(|file| file.unwrap());
    for file in samples.map(|file| file.into_path()).chain([root.join("index/sample.csv")]) {
        if let Ok(bytes) = fs::read(&file) {
            scratch.write(file.strip_prefix(root).unwrap().to_str().unwrap(), bytes);
        }
    }
    let programs = Path::new(env!("CARGO_BIN_EXE_termbridge")).parent().unwrap();
    let search_path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());

    let guide = fs::read_to_string(root.join("docs/guide.md")).unwrap().replace("\\\n", "");
    let blocks = guide.split("```console").skip(1).map(|block| block.split("```").next().unwrap());
    let steps: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(steps.len() > 10);
    for step in steps {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{command} 2>&1")]).env("PATH", &search_path);
        let done = shell.current_dir(scratch.path("")).output().unwrap();
        let printed = String::from_utf8(done.stdout).unwrap();
        let has_findings =
            command.starts_with("termbridge verify") && !printed.contains(": 0 findings");
        assert_eq!(
            done.status.code(),
            Some(if has_findings { 3 } else { 0 }),
            "{command}: {printed}"
        );
        for line in shown.lines().filter(|line| !words(line).is_empty()) {
            let is_printed = printed.lines().any(|own| is_shown(own, line));
            assert!(is_printed, "`{command}` does not print {line:?}, but:\n{printed}");
        }
    }
}
