//! The real model's vectors, and an index of them.

use std::fs;
use std::sync::LazyLock;

use serde_json::Value;
use termbridge::{Model, Precision, Writer};

use super::MINILM;
use crate::support::*;

fn encode(model: &Model, phrases: &[&str]) -> Vec<Vec<f32>> {
    let vectors = model.encoder().unwrap().encode(&"und".parse().unwrap(), phrases).unwrap();
    vectors.into_iter().map(Option::unwrap).collect()
}

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

#[test]
fn every_precision_agrees_with_sentence_transformers_alone_and_in_a_batch() {
    // Each line is a phrase and what sentence-transformers 6.3 makes of it, in thousandths.
    let lines = include_str!("../../data/minilm-vectors.jsonl").lines();
    let reference: Vec<(String, Vec<f32>)> =
        lines.map(|line| serde_json::from_str(line).unwrap()).collect();
    let phrases: Vec<&str> = reference.iter().map(|(phrase, _)| phrase.as_str()).collect();
    for (precision, least) in
        [(Precision::Fp32, 0.9999), (Precision::Fp16, 0.999), (Precision::Int8, 0.99)]
    {
        let model = Model::minilm().with_precision(precision).fetch().unwrap();
        for ((phrase, expected), found) in reference.iter().zip(encode(&model, &phrases)) {
            assert!(cosine(expected, &found) >= least, "{precision} {phrase}");
            assert_eq!(encode(&model, &[phrase]), [found], "{precision} {phrase}");
        }
    }
}

#[test]
fn the_demo_shows_an_approved_a_misspelt_and_an_unseen_term() {
    LazyLock::force(&MINILM);
    let output = Scratch::new().run("demo --offline");
    assert_mentions(output, &["pale", "inexact: \"offshore wind farm\"", "foudre", "suggested"]);
}

#[test]
fn a_term_longer_than_the_window_is_stored_whole_and_reported() {
    let (scratch, long) = (Scratch::new(), "pale ".repeat(300) + "rotor");
    let mut writer = Writer::create(scratch.index(), MINILM.clone()).unwrap();
    writer.add_terms("fr", [&long, "moyeu"]).unwrap();
    assert_eq!(writer.commit().unwrap().truncated(), [term("fr", &long)]);
    let pair = termbridge::Index::open(scratch.index()).unwrap().snapshot().pair("en", "fr");
    assert!(texts(&pair.unwrap().lookup("blade").unwrap()).contains(&&*long));
}

#[test]
fn an_index_and_its_model_can_be_moved_to_a_machine_with_no_home_or_network() {
    LazyLock::force(&MINILM);
    let scratch = Scratch::new();
    scratch.write("fr.txt", "éolienne en mer\nvitesse du vent\nréseau électrique\n");
    scratch.run("model fetch minilm --to here/encoder --precision fp32");
    scratch.run("build here/wind.tb --terms fr=fr.txt --model here/encoder --precision fp32");
    fs::rename(scratch.path("here"), scratch.path("there")).unwrap();

    let mut lookup =
        scratch.command("lookup there/wind.tb --offline --from en --to fr --format jsonl");
    lookup.env_clear().env("TERMBRIDGE_CACHE", scratch.path("nowhere")).arg("power grid");
    let answer: Value = succeeds(&mut lookup).parse().unwrap();
    assert_eq!(answer["hits"][0]["term"], "réseau électrique");
    assert!(!scratch.path("nowhere").exists());
}

#[test]
fn a_device_is_checked_with_a_generated_model() {
    LazyLock::force(&MINILM);
    let report = Scratch::new().run("model check --offline");
    assert_mentions(&report, &["terms a second", "fp32", "fp16"]);
    assert!(!report.contains("low"), "{report}");
}

#[test]
fn the_command_builds_with_the_model_that_its_shards_name() {
    let scratch = Scratch::new();
    MINILM.warm_up().unwrap();
    scratch.write("fr.txt", "vitesse du vent\nréseau électrique\n");
    scratch.write("en.txt", "power grid\n");
    scratch.run("shard --lang fr fr.txt --output fr.npy --model minilm --offline");
    scratch.run("shard --lang en en.txt --output en.safetensors --model minilm --offline");
    scratch.run("build terms.tb --shard fr.npy --offline");
    scratch.run("add terms.tb --shard en.safetensors --offline");
    let answer = scratch.snapshot().pair("en", "fr").unwrap().lookup("power grid").unwrap();
    assert_eq!(answer[0].term(), "réseau électrique");
}

#[test]
fn the_models_vocabulary_tells_a_typo_from_another_word() {
    let snapshot = Scratch::new().build(MINILM.clone(), |writer| {
        for (en, fr) in
            [("nitrate", "nitrate"), ("government", "gouvernement"), ("casual", "décontracté")]
        {
            writer.add_concept(concept([("en", en), ("fr", fr)])).unwrap();
        }
    });
    let pair = snapshot.pair("en", "fr").unwrap();
    assert_eq!(approved(&pair, "goverment"), ["gouvernement"]);
    let answer = pair.lookup("govarnment").unwrap();
    assert!(answer[0].term() == "gouvernement" && answer[0].confidence() > 0.5, "{answer:?}");
    let answer = pair.lookup("nitrite").unwrap();
    assert!(approved(&pair, "nitrite").is_empty() && answer[0].confidence() < 0.5, "{answer:?}");
}
