//! What the tests share: a scratch folder, a small encoder, and a way to run the command.

mod host;
pub mod samples;
mod termbase;
mod toy;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use host::Host;
pub use termbase::{EXPORTS, assert_restores, contents, history};
use termbridge::{
    Answer, CommitReport, Concept, Field, Index, Input, Model, Origin, Pair, Snapshot, Term, Writer,
};
pub use toy::{Encode, Intercepted, Toy, numbered, phrases};

/// A temporary folder that may hold an index.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Scratch {
        Scratch(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn index(&self) -> PathBuf {
        self.path("terms.tb")
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// The names in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Builds the index, in place of any earlier one.
    pub fn build(&self, model: Model, fill: impl FnOnce(&mut Writer)) -> Snapshot {
        let mut writer =
            Writer::options().replace(true).create(self.index(), model.clone()).unwrap();
        fill(&mut writer);
        writer.commit().unwrap();
        Index::options().model(model).open(self.index()).unwrap().snapshot()
    }

    /// The index as it is now, without a model.
    pub fn snapshot(&self) -> Snapshot {
        Index::open(self.index()).unwrap().snapshot()
    }

    /// Changes the index in one commit.
    pub fn update(&self, model: Model, change: impl FnOnce(&mut Writer)) -> CommitReport {
        let mut writer = Writer::options().model(model).open(self.index()).unwrap();
        change(&mut writer);
        writer.commit().unwrap()
    }

    #[track_caller]
    pub fn assert_sound(&self) {
        assert_eq!(Index::check(self.index()).unwrap().faults(), [""; 0]);
    }

    /// Makes the index a copy of another.
    pub fn copy_index(&self, from: &Path) {
        let _ = fs::remove_dir_all(self.index());
        fs::create_dir(self.index()).unwrap();
        for file in fs::read_dir(from).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), self.index().join(file.file_name())).unwrap();
        }
    }

    pub fn glossary(&self, concepts: impl IntoIterator<Item = Concept>) -> Snapshot {
        self.build(Model::none(), |writer| {
            concepts.into_iter().for_each(|concept| writer.add_concept(concept).unwrap());
        })
    }

    /// The command, in this folder. `line` is split at its spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_termbridge"));
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command
    }

    /// The command, with 2 GB of memory.
    pub fn capped(&self, line: &str) -> Command {
        if !cfg!(target_os = "linux") {
            return self.command(line);
        }
        let (mut command, limit) = (Command::new("sh"), r#"ulimit -v 2000000 && exec "$0" "$@""#);
        command.args(["-c", limit, env!("CARGO_BIN_EXE_termbridge")]).args(line.split_whitespace());
        // Each thread reserves addresses that it never uses.
        command
            .current_dir(self.0.path())
            .env("MALLOC_ARENA_MAX", "2")
            .env("RAYON_NUM_THREADS", "2");
        command
    }

    /// Runs a command that must succeed, and returns its output.
    pub fn run(&self, line: &str) -> String {
        succeeds(&mut self.command(line))
    }

    /// Runs a command that must fail, and returns its error.
    pub fn refuse(&self, line: &str) -> String {
        fails(&mut self.command(line))
    }
}

/// The concepts of one file, under the source `test`.
pub fn read(
    name: &str,
    bytes: impl AsRef<[u8]>,
    with: fn(Input) -> Input,
) -> termbridge::Result<Vec<Concept>> {
    let scratch = Scratch::new();
    let mut writer = Writer::options().adapt(false).create(scratch.index(), Model::none())?;
    writer.import(with(Input::new(scratch.write(name, bytes)).source("test")))?;
    writer.commit()?;
    Ok(concepts(&scratch.snapshot()))
}

/// Concepts in short, as in `7: en hub!preferred, fr moyeu / definition@en=The centre.`
pub fn outline(concepts: &[Concept]) -> Vec<String> {
    let field = |field: &Field| {
        let lang = field.lang().map_or(String::new(), |lang| format!("@{lang}"));
        let details: String = field
            .details()
            .iter()
            .map(|detail| format!("({}={})", detail.name(), detail.value()))
            .collect();
        format!(" / {}{lang}={}{details}", field.name(), field.value())
    };
    let term = |term: &Term| {
        let status = term.status().map_or(String::new(), |status| format!("!{status}"));
        let fields: String = term.fields().iter().map(field).collect();
        let fields = if fields.is_empty() { fields } else { format!(" [{}]", &fields[3..]) };
        format!("{} {}{status}{fields}", term.lang(), term.text())
    };
    let concept = |concept: &Concept| {
        let id = concept.id().map_or(String::new(), |id| format!("{id}: "));
        let terms: Vec<String> = concept.terms().iter().map(term).collect();
        format!(
            "{id}{}{}",
            terms.join(", "),
            concept.fields().iter().map(field).collect::<String>()
        )
    };
    concepts.iter().map(concept).collect()
}

/// A copy of a folder of `index/`.
pub fn frozen(name: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.copy_index(&Path::new(env!("CARGO_MANIFEST_DIR")).join("index").join(name));
    scratch
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn fails(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{error}");
    error
}

pub fn term(lang: &str, text: &str) -> Term {
    Term::new(lang, text).unwrap()
}

pub fn concept<'a>(terms: impl IntoIterator<Item = (&'a str, &'a str)>) -> Concept {
    terms.into_iter().fold(Concept::new(), |all, (lang, text)| all.with_term(term(lang, text)))
}

pub fn concepts(snapshot: &Snapshot) -> Vec<Concept> {
    snapshot.concepts().collect::<Result<_, _>>().unwrap()
}

pub fn texts(answer: &Answer) -> Vec<&str> {
    answer.iter().map(|hit| hit.term()).collect()
}

pub fn approved(pair: &Pair, query: &str) -> Vec<String> {
    let hits = pair.lookup(query).unwrap().into_iter();
    hits.filter(|hit| hit.origin() == Origin::Approved).map(|hit| hit.term().to_owned()).collect()
}

#[track_caller]
pub fn assert_mentions(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in: {text}");
    }
}

/// An error's text, and then its remedies.
pub fn advice(error: termbridge::Error) -> String {
    format!("{error} {:?}", error.remedies())
}
