//! `termbridge edit`.

use std::path::PathBuf;

use termbridge::{Edit, Field, Term};

use crate::args::{ChangeArgs, ModelArgs};
use crate::outcome::Outcome;
use crate::print;

/// Change a concept's terms, statuses, definition or other fields
///
/// Terms are removed first, then renamed, then added.
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("edits").args(["add", "remove", "rename", "status", "definition", "field", "term_field"]).required(true).multiple(true)))]
#[command(after_help = "\
Examples:
  termbridge edit wind.tb --id W012 --add de=Nabe --definition 'It holds the blades.'
  termbridge edit wind.tb --id W012 --rename fr=moyeux moyeu --status en=boss forbidden
  termbridge edit wind.tb --id W012 --field note@fr= --term-field fr=moyeu gender=masculine")]
pub struct Args {
    /// The index
    index: PathBuf,
    /// The concept, by the id that `show` prints
    #[arg(long)]
    id: String,
    /// Add a term
    #[arg(long, value_name = "LANG=TERM")]
    add: Vec<String>,
    /// Take a term out
    #[arg(long, value_name = "LANG=TERM")]
    remove: Vec<String>,
    /// Give a term another text
    #[arg(long, num_args = 2, value_names = ["LANG=TERM", "TEXT"])]
    rename: Vec<String>,
    /// Make a term preferred, admitted, deprecated or forbidden, or give it the status none
    #[arg(long, num_args = 2, value_names = ["LANG=TERM", "STATUS"])]
    status: Vec<String>,
    /// Set the definition
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    definition: Option<String>,
    /// Set a field, such as definition@fr or subject. An empty value removes it
    #[arg(long, value_name = "NAME[@LANG]=VALUE")]
    field: Vec<String>,
    /// The same for a field of a term
    #[arg(long, num_args = 2, value_names = ["LANG=TERM", "NAME=VALUE"])]
    term_field: Vec<String>,
    #[command(flatten)]
    change: ChangeArgs,
    #[command(flatten)]
    model: ModelArgs,
}

fn term(text: &str) -> Outcome<Term> {
    let (lang, term) =
        text.split_once('=').ok_or(format!("{text:?} has no language; write it as in fr=moyeu"))?;
    Ok(Term::new(lang, term)?)
}

fn field(text: &str) -> Outcome<Field> {
    let named = text.split_once('=').filter(|(name, _)| !name.is_empty());
    let (name, value) =
        named.ok_or(format!("{text:?} is no field; write it as in subject=wind"))?;
    Ok(match name.rsplit_once('@') {
        Some((name, lang)) => Field::new(name, value).with_lang(lang.parse()?),
        None => Field::new(name, value),
    })
}

impl Args {
    fn edits(&self) -> Outcome<Vec<Edit>> {
        let mut edits = Vec::new();
        for text in &self.remove {
            edits.push(Edit::Remove(term(text)?));
        }
        for [old, new] in self.rename.as_chunks().0 {
            edits.push(Edit::Rename(term(old)?, new.clone()));
        }
        for text in &self.add {
            edits.push(Edit::Add(term(text)?));
        }
        for [text, name] in self.status.as_chunks().0 {
            let status = if name.eq_ignore_ascii_case("none") { None } else { Some(name.parse()?) };
            edits.push(Edit::Status(term(text)?, status));
        }
        if let Some(text) = &self.definition {
            edits.push(Edit::Definition(text.clone()));
        }
        for text in &self.field {
            edits.push(Edit::Field(field(text)?));
        }
        for [text, assignment] in self.term_field.as_chunks().0 {
            edits.push(Edit::TermField(term(text)?, field(assignment)?));
        }
        Ok(edits)
    }
}

pub fn run(args: Args) -> Outcome {
    let mut writer = args.change.open(&args.index, &args.model)?;
    let concept = writer.edit(&args.id, args.edits()?)?;
    print::warn(&writer.commit()?);
    print::concept::table(&[concept], &writer.snapshot())
}
