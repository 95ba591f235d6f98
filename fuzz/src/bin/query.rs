#![no_main]

use std::sync::LazyLock;

use termbridge::{Concept, Expander, Model, Snapshot, Term, Writer};

const TERMS: [(&str, &str); 6] = [
    ("en", "wind turbine"),
    ("fr", "pale d'éolienne"),
    ("tr", "türbin"),
    ("ko", "풍력 터빈"),
    ("ar", "طاقة"),
    ("ja", "ウィンド・ファーム"),
];

static INDEX: LazyLock<Snapshot> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let mut writer = Writer::create(folder.path(), Model::none()).unwrap();
    let terms = TERMS.iter().map(|(lang, text)| Term::new(lang, text).unwrap());
    writer.add_concept(terms.fold(Concept::new(), Concept::with_term)).unwrap();
    writer.commit().unwrap();
    writer.snapshot()
});

libfuzzer_sys::fuzz_target!(|query: &str| {
    let (lang, _) = TERMS[query.len() % TERMS.len()];
    let pair = INDEX.pair(lang, "fr").unwrap();
    _ = pair.lookup(query);
    for spot in INDEX.spot(lang, query).unwrap() {
        assert!(query.get(spot.range).is_some());
    }
    if let Ok(expansion) = Expander::new(pair).expand(query) {
        _ = expansion.to_opensearch(&["title^2", "body"]);
    }
});
