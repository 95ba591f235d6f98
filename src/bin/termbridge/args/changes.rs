//! The flags of the commands that change a termbase.

use std::path::Path;

use termbridge::{Result, Writer};

use super::model::ModelArgs;

#[derive(clap::Args)]
pub struct ChangeArgs {
    /// The name to record the change under [default: none]
    #[arg(long, value_name = "NAME", env = "TERMBRIDGE_REVIEWER")]
    reviewer: Option<String>,
}

impl ChangeArgs {
    pub fn sign(&self, writer: &mut Writer) {
        if let Some(name) = &self.reviewer {
            writer.set_reviewer(name);
        }
    }

    /// Opens a writer whose changes have the reviewer's name.
    pub fn open(&self, index: &Path, model: &ModelArgs) -> Result<Writer> {
        let mut writer = model.writer_options(index)?.open(index)?;
        self.sign(&mut writer);
        Ok(writer)
    }
}
