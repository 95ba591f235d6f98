//! A file that comes in a request's body.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::format::Input;
use crate::serve::http::refusal::{RefusalKind, Served};

const LONGEST_NAME: usize = 255;

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct GivenFile {
    /// The name tells the format, and is the source of an import's concepts. It is no path.
    #[schema(min_length = 1, max_length = 255)]
    name: String,
    /// The bytes, in Base64.
    content: String,
    /// The encoding of a text that is neither UTF-8 nor marked, such as `windows-1252`.
    encoding: Option<String>,
}

impl GivenFile {
    pub fn input(&self) -> Served<Input> {
        let name = &self.name;
        if !(1..=LONGEST_NAME).contains(&name.chars().count()) || name.contains(['/', '\\']) {
            let message = "a file needs a name of up to 255 characters, with no folder";
            return Err(RefusalKind::InvalidInput.because(message));
        }
        let bytes = BASE64_STANDARD.decode(&self.content).map_err(|cause| {
            RefusalKind::InvalidInput.because(format!("{name}: the content is not Base64: {cause}"))
        })?;
        let input = Input::from_reader(name, &bytes[..])?;
        Ok(self.encoding.iter().fold(input, Input::encoding))
    }
}
