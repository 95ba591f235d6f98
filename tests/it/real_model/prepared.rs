//! The sample shop, prepared for English and searched on a machine with no model.

use std::sync::LazyLock;

use serde_json::Value;

use super::MINILM;
use crate::support::*;

const SHOP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop");

#[test]
fn a_prepared_shop_is_searched_well_with_no_model_and_no_download() {
    let (scratch, folder) = (Scratch::new(), LazyLock::force(&MINILM).location().unwrap());
    // The index records where its model was, so it gets a folder that can be taken away.
    std::fs::create_dir(scratch.path("model")).unwrap();
    for file in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let copy = scratch.path("model").join(file.file_name());
        std::fs::hard_link(file.path(), &copy)
            .or_else(|_| std::fs::copy(file.path(), &copy).map(drop))
            .unwrap();
    }
    for name in ["products.jsonl", "judgements.tsv"] {
        scratch.write(name, std::fs::read(format!("{SHOP}/{name}")).unwrap());
    }
    scratch.run("harvest terms.tb products.jsonl --lang de --id id --model model --from en");
    scratch.write("new.jsonl", r#"{"id": "geige", "title": "Violine für Anfänger"}"#);
    scratch.run("harvest terms.tb new.jsonl --lang de --update --id id --from en");
    assert_eq!(
        scratch.list("terms.tb").iter().filter(|name| name.ends_with(".prepared")).count(),
        1
    );
    scratch.run("compact terms.tb");
    scratch.assert_sound();
    assert_eq!(
        Vec::from_iter(scratch.snapshot().term_counts().map(|(lang, _)| lang.as_str())),
        ["de"]
    );

    std::fs::remove_dir_all(scratch.path("model")).unwrap();
    let run = |line: &str| -> Value {
        let mut command = scratch.command(&format!("{line} --from en --to de --format jsonl"));
        succeeds(command.env("TERMBRIDGE_CACHE", scratch.path("cache"))).parse().unwrap()
    };
    let judged = run(
        "search terms.tb products.jsonl --field title^2 --field body --id id --judgements judgements.tsv",
    );
    assert!(judged["translated"]["mrr"].as_f64() > Some(0.6), "{judged}");
    let added = run("expand terms.tb violins");
    assert_mentions(&added["spans"][0]["alternatives"], &["Violine"]);
    assert!(added["degraded"].is_object() && !scratch.path("cache").exists());
}
