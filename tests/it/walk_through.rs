//! Runs the commands of docs/texts.md's walk-through, as they stand there.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use crate::minilm::MINILM;
use crate::support::*;

#[test]
fn a_folder_of_texts_becomes_a_reviewed_glossary_and_a_search() {
    LazyLock::force(&MINILM);
    let (scratch, root) = (Scratch::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
    for lang in ["en", "fr"] {
        let name = format!("examples/texts/{lang}/turbines.md");
        scratch.write(&name, fs::read(root.join(&name)).unwrap());
    }
    let guide = fs::read_to_string(root.join("docs/texts.md")).unwrap();
    let steps = guide
        .split("\n## ")
        .nth(1)
        .unwrap()
        .lines()
        .filter_map(|line| line.trim().strip_prefix("termbridge "));
    let mut outputs = Vec::new();
    for step in steps {
        if step.starts_with("add ") {
            let sheet = fs::read_to_string(scratch.path("review.csv")).unwrap();
            let row = sheet.lines().find(|row| row.starts_with("wind speed,")).unwrap();
            scratch.write("review.csv", sheet.replace(row, &row.replacen(",,", ",accept,", 1)));
        }
        let mut quoted = step.split('\'');
        outputs.push(succeeds(scratch.command(quoted.next().unwrap()).args(quoted.next())));
    }
    assert_mentions(&outputs[0], &["wind turbine", "gearbox"]);
    assert_mentions(outputs.last().unwrap(), &["vitesse du vent", "approved"]);
    assert_mentions(fs::read_to_string(scratch.path("wind.tbx")).unwrap(), &["vitesse du vent"]);
}
