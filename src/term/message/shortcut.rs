//! The marks of shortcut keys, as in `&Open` and `E_xit`.

/// A message without the mark of its shortcut key. `R&D` and `file_name` have none, which `other`,
/// its translation or its source, helps to tell.
pub(super) fn removed(text: &str, other: &str) -> String {
    for mark in ['&', '_', '~'].into_iter().filter(|&mark| text.contains(mark)) {
        let mut parts = text.split(mark);
        let (Some(before), Some(after), None) = (parts.next(), parts.next(), parts.next()) else {
            continue;
        };
        let start = before.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let end = after.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        // Scripts without a key for each letter add the key in brackets.
        if let (Some(before), 1, Some(after)) =
            (before.strip_suffix('('), end.len(), after[end.len()..].strip_prefix(')'))
        {
            return format!("{}{after}", before.trim_end());
        }
        let is_inside_a_word = end.starts_with(char::is_lowercase)
            && (other == text || !other.contains(&format!("{start}{mark}{end}")))
            && (start.starts_with(char::is_uppercase)
                || mark != '_'
                || other != text && other.contains(mark));
        if end.starts_with(char::is_alphabetic) && (start.is_empty() || is_inside_a_word) {
            return format!("{before}{after}");
        }
    }
    text.to_owned()
}
