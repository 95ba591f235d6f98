//! Vectors that were encoded apart from the build.

use std::fs;
use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;
use termbridge::{ErrorKind, Index, Model, Ranking, Shard, Writer};

use crate::support::*;

/// A shard of the toy model's, as NumPy and a few lines of Python would save it.
fn by_hand(scratch: &Scratch, header: &str, data: &[u8], terms: &[&str]) -> PathBuf {
    let listing = json!({"fingerprint": "toy-1", "lang": "fr", "terms": terms});
    scratch.write("fr.npy.json", format!("\u{feff}{listing}"));
    let length = (header.len() as u16 + 1).to_le_bytes();
    scratch
        .write("fr.npy", [b"\x93NUMPY\x01\0", &length[..], header.as_bytes(), b"\n", data].concat())
}

fn header(kind: &str, fortran: &str, shape: &str) -> String {
    format!("{{'descr': '{kind}', 'fortran_order': {fortran}, 'shape': {shape}, }}")
}

#[test]
fn an_index_from_shards_is_the_one_that_encoding_gives() {
    let (direct, sharded, toy) = (Scratch::new(), Scratch::new(), Toy::new());
    let mut french = numbered('f', 0..60);
    french.extend(["?unknown", "two\nlines", " "].map(String::from));
    let lists = [("en", numbered('e', 0..60), "en.npy"), ("fr", french, "fr.safetensors")];
    direct.build(toy.model(), |writer| {
        lists.iter().for_each(|(lang, terms, _)| writer.add_terms(lang, terms).unwrap());
    });
    for (lang, terms, name) in &lists {
        Shard::write(sharded.path(name), &toy.model(), lang, terms, |_| Continue(())).unwrap();
    }
    toy.take_count();
    sharded.build(toy.model(), |writer| {
        for (.., name) in &lists {
            writer.import_shard(&Shard::open(sharded.path(name)).unwrap()).unwrap();
        }
    });
    assert_eq!(toy.take_count(), 0);
    let vectors = |scratch: &Scratch| fs::read(scratch.index().join("000001.vectors")).unwrap();
    assert!(vectors(&direct) == vectors(&sharded));
    let answer =
        |scratch: &Scratch| scratch.snapshot().pair("en", "fr").unwrap().lookup("e7").unwrap();
    assert_eq!(answer(&sharded), answer(&direct));
}

#[test]
fn floats_from_another_program_are_used_even_after_a_cancelled_commit() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    let model = toy.model();
    let vectors = model.encoder().unwrap().encode(&"fr".parse().unwrap(), &["f1", "f2"]).unwrap();
    let floats: Vec<f32> = vectors.into_iter().flatten().flatten().collect();
    let path = by_hand(
        &scratch,
        &header("<f4", "False", "(2, 48)"),
        bytemuck::cast_slice(&floats),
        &["un", "deux"],
    );
    let is_first = AtomicBool::new(true);
    let cancel_once = move |_: termbridge::Progress<'_>| {
        if is_first.swap(false, Ordering::Relaxed) { Break(()) } else { Continue(()) }
    };
    let mut writer =
        Writer::options().progress(cancel_once).create(scratch.index(), model.clone()).unwrap();
    writer.import_shard(&Shard::open(path).unwrap()).unwrap();
    assert_eq!(writer.commit().unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(writer.commit().unwrap().encoded(), 0);
    let snapshot = Index::options().model(model).open(scratch.index()).unwrap().snapshot();
    let pair = snapshot.pair("en", "fr").unwrap().ranking(Ranking::Cosine);
    assert_eq!(texts(&pair.lookup("e2").unwrap()), ["deux", "un"]);
}

#[test]
fn a_shard_that_does_not_fit_is_refused_and_adds_nothing() {
    let scratch = Scratch::new();
    let mut writer = Writer::create(scratch.index(), Toy::new().model()).unwrap();
    let late_nan: Vec<f32> = (0..96).map(|at| if at < 95 { 1.0 } else { f32::NAN }).collect();
    for (header, data, cause) in [
        (header("|i1", "False", "(3, 48)"), &[1; 144][..], "lists 2 terms"),
        (header("|i1", "False", "(96,)"), &[1; 96], "lists 2 terms"),
        (header("|i1", "False", "(2, 4)"), &[1; 8], "4 dimensions, not 48"),
        (header("|i1", "False", "(2, 48)"), &[1; 90], "length"),
        (header("|i1", "True", "(2, 48)"), &[1; 96], "Fortran"),
        (header(">f4", "False", "(2, 48)"), &[1; 384], ">f4"),
        (header("<f4", "False", "(2, 48)"), bytemuck::cast_slice(&late_nan), "row 2"),
        ("{".to_owned(), &[], "cannot be read"),
    ] {
        let shard = Shard::open(by_hand(&scratch, &header, data, &["un", "deux"])).unwrap();
        assert_mentions(writer.import_shard(&shard).unwrap_err(), &["fr.npy", cause]);
    }
    assert_eq!(writer.commit().unwrap().added(), 0);

    let shard = Shard::open(scratch.path("fr.npy")).unwrap();
    for model in [Toy { fingerprint: "toy-2", ..Toy::new() }.model(), Model::none()] {
        let error = Writer::create(scratch.path("other.tb"), model).unwrap().import_shard(&shard);
        assert_eq!(error.unwrap_err().kind(), ErrorKind::ModelMismatch);
    }
    fs::remove_file(scratch.path("fr.npy.json")).unwrap();
    assert_mentions(Shard::open(scratch.path("fr.npy")).unwrap_err(), &["fr.npy.json", "terms"]);
}
