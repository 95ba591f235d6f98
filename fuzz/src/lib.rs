//! What the targets share. Any error is a fine outcome, and only a panic or a hang is not.

use tempfile::TempDir;
use termbridge::{Input, Model, Writer};

/// Imports the bytes as a file of one of these names, twice, so that the second meets the first.
/// The last byte chooses the name, and whether languages are given.
pub fn import(names: &[&str], bytes: &[u8]) {
    thread_local! {
        static FOLDER: TempDir = tempfile::tempdir().unwrap();
    }
    let choice = usize::from(bytes.last().copied().unwrap_or(0));
    let input = Input::from_reader(names[choice / 2 % names.len()], bytes).unwrap();
    let input = if choice % 2 == 0 { input.languages(["en", "fr"]) } else { input };
    let path = FOLDER.with(|folder| folder.path().join("terms.tb"));
    let mut writer = Writer::create(path, Model::none()).unwrap();
    if writer.import(input.clone()).is_ok() {
        _ = writer.sync([input]);
    }
}
