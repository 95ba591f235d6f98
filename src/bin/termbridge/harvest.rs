//! `termbridge harvest`.

use std::path::PathBuf;

use tantivy::schema::{Field, FieldType};
use termbridge::tantivy_0_27::Harvest;
use termbridge::{Lang, Writer};

use crate::console::progress_bars;
use crate::model::ModelArgs;
use crate::output::counted;
use crate::{Outcome, info, open};

/// Take the words of a tantivy index as candidates, so that it can be searched with no glossary
///
/// Run it again after the documents change: it encodes what is new, and drops what is gone.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  termbridge harvest words.tb documents/ --lang fr --field title --field body --titles title"
)]
pub struct Args {
    /// The termbridge index, which is made if it is missing
    index: PathBuf,
    /// The directory of the tantivy index
    host: PathBuf,
    /// The language of the documents
    #[arg(long)]
    lang: Lang,
    /// A field whose words to take [default: every field of tokenised text]
    #[arg(long, value_name = "NAME")]
    field: Vec<String>,
    /// A short, stored field whose values to take whole
    #[arg(long, value_name = "NAME")]
    titles: Vec<String>,
    /// Leave out the words that fewer documents have
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_documents: u32,
    /// A name for the host, where several share the index and the language
    #[arg(long, value_name = "NAME")]
    collection: Option<String>,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args, offline: bool) -> Outcome {
    let unreadable =
        |cause| format!("cannot open {} as a tantivy 0.27 index: {cause}", args.host.display());
    let host = tantivy::Index::open_in_dir(&args.host).map_err(unreadable)?;
    let reader = host
        .reader_builder()
        .reload_policy(tantivy::ReloadPolicy::Manual)
        .try_into()
        .map_err(unreadable)?;
    let schema = host.schema();
    let named = |names: &[String]| {
        let all: Vec<&str> = schema.fields().map(|(_, entry)| entry.name()).collect();
        let field = |name: &String| {
            schema
                .get_field(name)
                .map_err(|_| format!("the host has no field {name}; it has {}", all.join(", ")))
        };
        names.iter().map(field).collect::<Result<Vec<Field>, _>>()
    };
    let mut fields = named(&args.field)?;
    if fields.is_empty() {
        let is_text = |kind: &FieldType| matches!(kind, FieldType::Str(text) if text.get_indexing_options().is_some_and(|how| how.tokenizer() != "raw"));
        fields.extend(
            schema
                .fields()
                .filter(|(_, entry)| is_text(entry.field_type()))
                .map(|(field, _)| field),
        );
    }
    let harvest = Harvest::new(&args.lang, fields)
        .titles(named(&args.titles)?)
        .min_documents(args.min_documents);
    let harvest = args.collection.into_iter().fold(harvest, Harvest::collection);

    let mut writer = match open::is_index(&args.index) {
        true => args.model.writer_options(&args.index, offline)?.open(&args.index)?,
        false => Writer::options()
            .progress(progress_bars())
            .create(&args.index, args.model.resolve("labse", offline)?)?,
    };
    let terms = harvest.run(&reader.searcher(), &mut writer)?;
    let encoded = writer.commit()?.encoded();
    eprintln!("Harvested {}, encoded {}", counted(terms, "term"), counted(encoded, "term"));
    info::summarise("Now in", &args.index)
}
