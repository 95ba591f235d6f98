//! Builds a small index and looks terms up in it: `cargo run --release --example lookup`.

use termbridge::{Concept, Index, Model, Term, Writer};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("wind.tb");

    // `fetch` is the one call here that may use the network, and only the first time.
    let mut writer = Writer::create(&path, Model::minilm().fetch()?)?;

    // A concept pairs its terms: they are approved translations of each other.
    let hub =
        Concept::new().with_term(Term::new("en", "hub")?).with_term(Term::new("fr", "moyeu")?);
    writer.add_concept(hub)?;

    // Unpaired terms are candidates: the model decides what they translate.
    writer.add_terms("en", ["wind speed", "power grid"])?;
    writer.add_terms("fr", ["vitesse du vent", "réseau électrique", "éolienne en mer"])?;
    writer.commit()?;

    // Opening loads no model. The last query is the first that the index has not seen.
    let en_fr = Index::open(&path)?.snapshot().pair("en", "fr")?.limit(1);
    for query in ["hub", "power grid", "offshore wind turbine"] {
        for hit in en_fr.lookup(query)? {
            println!("{query}: {} ({:?}, {:.2})", hit.term(), hit.origin(), hit.confidence());
        }
    }
    Ok(())
}
