//! The command, killed at random moments.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::support::*;

#[test]
fn two_hundred_kills_lose_no_acknowledged_commit() {
    let scratch = Scratch::new();
    let rows = |numbers: &BTreeSet<usize>| {
        format!("en\n{}", numbers.iter().map(|number| format!("e{number}\n")).collect::<String>())
    };
    let mut held: BTreeSet<usize> = (0..60).collect();
    scratch.write("all.csv", rows(&held));
    scratch.write("fr.txt", numbered('f', 0..60).join("\n"));
    let build = "build terms.tb all.csv --terms fr=fr.txt --model none --force";
    scratch.run(build);

    let mut rng = fastrand::Rng::with_seed(1);
    // How long each kind of command last ran, so that kills fall all through it on any machine.
    let mut spans = [Duration::from_millis(20); 4];
    let (mut kills, mut acknowledged) = (0, 0);
    for new in 60.. {
        let (kind, mut wanted) = (rng.usize(..4), held.clone());
        let line = match kind {
            0 => {
                wanted.insert(new);
                scratch.write("one.csv", rows(&[new].into()));
                "add terms.tb one.csv".to_owned()
            }
            1 => format!("remove terms.tb --lang en e{}", wanted.pop_first().unwrap()),
            2 => "compact terms.tb".to_owned(),
            _ => {
                wanted.insert(new);
                scratch.write("all.csv", rows(&wanted));
                build.to_owned()
            }
        };
        let mut child = scratch.command(&line).stderr(Stdio::piped()).spawn().unwrap();
        let start = Instant::now();
        std::thread::sleep(spans[kind].mul_f32(1.2 * rng.f32()));
        child.kill().unwrap();
        let (elapsed, output) = (start.elapsed(), child.wait_with_output().unwrap());
        assert!(!String::from_utf8_lossy(&output.stderr).contains("error"), "{line}: {output:?}");

        scratch.assert_sound();
        let number =
            |concept: &termbridge::Concept| concept.terms()[0].text()[1..].parse().unwrap();
        let found: BTreeSet<usize> = concepts(&scratch.snapshot()).iter().map(number).collect();
        assert!(found == wanted || !output.status.success() && found == held, "{line}");
        held = found;
        if output.status.success() {
            (acknowledged, spans[kind]) = (acknowledged + 1, elapsed);
        } else {
            (kills, spans[kind]) = (kills + 1, spans[kind].mul_f32(1.05));
        }
        if kills >= 200 && acknowledged > 0 {
            break;
        }
    }
}

#[test]
fn a_kill_in_the_commit_that_makes_format_2_loses_nothing() {
    let edit = "edit terms.tb --id 1 --rename fr=pivot axe";
    let state = |scratch: &Scratch| {
        let is_new = scratch.read("terms.tb/manifest").contains("index format 2");
        (contents(&scratch.snapshot()), history(&scratch.snapshot()).len(), is_new)
    };
    let whole = frozen("format-1-commented");
    let (before, start) = (state(&whole), Instant::now());
    whole.run(edit);
    let (span, after) = (start.elapsed(), state(&whole));
    assert!(before.0 != after.0 && !before.2 && after.2);

    for step in 0..40 {
        let scratch = frozen("format-1-commented");
        let mut child =
            scratch.command(edit).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(span * step / 32);
        child.kill().unwrap();
        if !child.wait().unwrap().success() && state(&scratch) == before {
            scratch.run(edit);
        }
        scratch.assert_sound();
        assert_eq!(state(&scratch), after);
    }
}
