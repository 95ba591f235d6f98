//! `lookup` and `expand` at the end of a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value;

use crate::support::*;

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let scratch = Scratch::new();
    scratch.glossary([concept([("en", "hub"), ("fr", "moyeu")])]);
    // A first line of one or two bytes is shorter than any mark that a file may start with.
    for (name, first) in [("lookup", ""), ("lookup", "a"), ("expand", ""), ("expand", "\u{feff}é")]
    {
        let line =
            format!("{name} terms.tb --from en --to fr --input - --format jsonl --keep-blank");
        let mut command = scratch.command(&line);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, answers) = mpsc::channel();
        let output = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        for query in [first, "hub", "", "hubs"] {
            writeln!(child.stdin.as_ref().unwrap(), "{query}").unwrap();
            let answer = answers.recv_timeout(Duration::from_secs(120)).expect("it waits for more");
            let asked = &serde_json::from_str::<Value>(&answer).unwrap()["query"];
            assert_eq!(asked, query.trim_start_matches('\u{feff}'));
            assert_eq!(answer.contains("moyeu"), query.starts_with("hub"), "{answer}");
        }
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_pipe_gets_the_answers_that_a_file_does() {
    let scratch = Scratch::new();
    scratch.glossary([concept([("en", "hub"), ("fr", "moyeu")])]);
    let queries = "hub\r\n \r\nhubs\tmoyeu\r\n".repeat(2500);
    for (flag, count) in [("", 5000), ("--keep-blank", 7500)] {
        let line = format!("lookup terms.tb --from en --to fr --format jsonl {flag} --input");
        let file = std::fs::File::open(scratch.write("queries.txt", utf16(&queries))).unwrap();
        let piped = succeeds(scratch.command(&format!("{line} -")).stdin(file));
        assert_eq!(piped.lines().count(), count);
        assert!(piped == scratch.run(&format!("{line} queries.txt")));
    }
}
