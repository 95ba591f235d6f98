//! Decisions from many reviewers at once, through kills and beside other writers.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use termbridge::Model;

use super::client::*;
use crate::support::*;

fn lists() -> Scratch {
    let scratch = Scratch::new();
    scratch.build(Model::none(), |writer| {
        writer.add_terms("en", numbered('e', 0..40)).unwrap();
        writer.add_terms("fr", numbered('f', 0..40)).unwrap();
    });
    scratch
}

/// Three reviewers accept `e7` for `f7` and so on, until `meanwhile` returns or the server is gone.
/// Returns the numbers that were acknowledged.
fn review(client: Client, next: &AtomicUsize, meanwhile: impl FnOnce()) -> Vec<usize> {
    let (is_over, count) = (AtomicBool::new(false), AtomicUsize::new(0));
    let reviewer = || {
        let mut acknowledged = Vec::new();
        while !is_over.load(SeqCst) {
            let number = next.fetch_add(1, SeqCst);
            let body = decision("accept", &format!("e{number}"), &format!("f{number}"));
            let Ok(reply) = client.try_send("POST /v1/decisions", &[JSON], &body.to_string())
            else {
                break;
            };
            assert_eq!(reply.status, 200, "{reply:?}");
            acknowledged.push(number);
            count.fetch_add(1, SeqCst);
        }
        acknowledged
    };
    thread::scope(|scope| {
        let reviewers = [(); 3].map(|()| scope.spawn(reviewer));
        let meanwhile = std::panic::AssertUnwindSafe(|| {
            eventually(|| count.load(SeqCst) > 0);
            meanwhile();
        });
        let outcome = std::panic::catch_unwind(meanwhile);
        is_over.store(true, SeqCst);
        outcome.unwrap();
        reviewers.into_iter().flat_map(|one| one.join().unwrap()).collect()
    })
}

#[track_caller]
fn assert_kept(scratch: &Scratch, numbers: &[usize]) {
    let pair = scratch.snapshot().pair("en", "fr").unwrap().limit(1);
    for number in numbers {
        assert_eq!(approved(&pair, &format!("e{number}")), [format!("f{number}")]);
    }
    scratch.assert_sound();
}

#[test]
fn fifty_kills_lose_no_acknowledged_decision() {
    let (scratch, next) = (lists(), AtomicUsize::new(0));
    let (mut rng, mut all) = (fastrand::Rng::with_seed(1), Vec::new());
    for _ in 0..50 {
        let mut server = Process::start(&scratch, "--writable --quiet");
        let acknowledged = review(server.client, &next, || {
            thread::sleep(Duration::from_millis(rng.u64(..80)));
            server.child.kill().unwrap();
        });
        drop(server);
        assert_kept(&scratch, &acknowledged);
        all.extend(acknowledged);
    }
    assert!(all.len() >= 50);
    assert_kept(&scratch, &all);
}

#[test]
fn a_stream_of_decisions_is_relearned_and_leaves_the_command_its_turn() {
    let scratch = lists();
    let server = Process::start(&scratch, "--writable --quiet");
    let acknowledged = review(server.client, &AtomicUsize::new(0), || {
        for number in 0..3 {
            scratch.write("one.csv", format!("en,fr\nadded{number},ajout{number}\n"));
            scratch.run(&format!("add terms.tb one.csv --source {number}"));
        }
        eventually(|| !server.client.get("/metrics").body.contains("relearnings_total 0"));
    });
    assert_eq!(server.client.hits("added0", "approved"), ["ajout0"]);
    drop(server);
    assert_kept(&scratch, &acknowledged);
    assert_eq!(scratch.snapshot().concept_count(), acknowledged.len() + 3);
}
