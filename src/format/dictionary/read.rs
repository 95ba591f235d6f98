//! Any file with translations in it, as pairs of texts.

use super::{ding, freedict};
use crate::error::{Error, Result};
use crate::format::Input;
use crate::format::io::bytes::Bytes;
use crate::format::read::read_whole;
use crate::remedy::Remedy;
use crate::term::{Lang, message};

/// A synonym past these says little, and would multiply the pairs.
const MOST_SYNONYMS: usize = 12;

/// Calls `visit` with each text and each of its translations, and with their languages.
pub(crate) fn read_translations(
    input: &Input,
    visit: &mut dyn FnMut([&Lang; 2], [&str; 2]),
) -> Result<()> {
    read(input, visit).map_err(|error| input.blame(error))
}

fn read(input: &Input, visit: &mut dyn FnMut([&Lang; 2], [&str; 2])) -> Result<()> {
    let texts = freedict::texts_of(input);
    let bytes = Bytes::open(texts.as_ref().unwrap_or(input))?;
    let read_dictionary = match texts {
        Some(_) => freedict::read,
        None if ding::is_dictionary(&bytes.start()) => ding::read,
        None => return read_concepts(bytes, visit),
    };
    let [from, to] = languages(input)?;
    read_dictionary(bytes, &mut |[sources, targets]| {
        for source in sources.iter().take(MOST_SYNONYMS) {
            targets
                .iter()
                .take(MOST_SYNONYMS)
                .for_each(|target| visit([&from, &to], [source, target]));
        }
    })
}

fn read_concepts(bytes: Bytes, visit: &mut dyn FnMut([&Lang; 2], [&str; 2])) -> Result<()> {
    for entry in read_whole(bytes)?.concepts {
        let terms: Vec<_> =
            entry.concept.terms.iter().filter(|term| !term.is_forbidden()).collect();
        let languages: Vec<_> = terms.chunk_by(|a, b| a.lang() == b.lang()).collect();
        for (at, sources) in languages.iter().enumerate() {
            for source in sources.iter().take(MOST_SYNONYMS) {
                let targets =
                    languages[..at].iter().flat_map(|terms| terms.iter().take(MOST_SYNONYMS));
                for target in
                    targets.filter(|target| target.lang().language() != source.lang().language())
                {
                    let [a, b] = message::prose([source.text(), target.text()]);
                    visit([source.lang(), target.lang()], [&a, &b]);
                }
            }
        }
    }
    Ok(())
}

/// The languages that the caller gave, or else those that end the file's name, as in `de-en` and
/// `freedict-eng-fra.dict.dz`.
fn languages(input: &Input) -> Result<[Lang; 2]> {
    let name = input.path().file_name().unwrap_or_default().to_string_lossy();
    let parts: Vec<&str> = name.split('.').next().unwrap_or_default().split(['-', '_']).collect();
    let named = match (&input.languages[..], &parts[..]) {
        ([from, to], _) => Some([from.parse()?, to.parse()?]),
        ([], [.., from, to]) => from.parse().ok().zip(to.parse().ok()).map(<[Lang; 2]>::from),
        _ => None,
    };
    named.filter(|[from, to]| from.language() != to.language()).ok_or_else(|| {
        Error::invalid("its name does not tell its two languages; give the languages in order")
            .with_remedy(Remedy::Languages)
    })
}
