//! One segment of a translated file.

use crate::error::Result;
use crate::term::Lang;

pub(crate) struct BilingualSegment {
    pub line: u64,
    /// What the file calls it.
    pub id: Option<String>,
    /// The source and its translation, once for each plural form.
    pub texts: Vec<[String; 2]>,
    /// `None` if it has no translation, as a file without any need not name its languages.
    pub languages: Option<[Lang; 2]>,
}

pub(super) type VisitSegment<'a> = &'a mut dyn FnMut(BilingualSegment) -> Result<()>;

impl BilingualSegment {
    pub(super) fn untranslated(line: u64) -> BilingualSegment {
        BilingualSegment { line, id: None, texts: Vec::new(), languages: None }
    }
}
