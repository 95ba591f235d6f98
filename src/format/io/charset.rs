//! The names of encodings: the web's, and those of iconv, which gettext uses.

use encoding_rs::Encoding;

/// The encoding of this name.
pub(super) fn named(name: &str) -> Option<&'static Encoding> {
    let web = |label: &str| Encoding::for_label(label.as_bytes());
    let bare = name.replace(|c: char| !c.is_ascii_alphanumeric(), "").to_ascii_lowercase();
    let code_page = || {
        let number =
            ["cp", "ibm", "ms", "windows"].iter().find_map(|own| bare.strip_prefix(own))?;
        codepage::to_encoding_no_replacement(number.parse().ok()?)
    };
    web(name).or_else(|| web(web_label(&bare))).or_else(code_page)
}

/// The web's label for one of iconv's names, given in lower case and without punctuation.
fn web_label(name: &str) -> &str {
    match name {
        "big5hkscs" | "bigfive" => "big5",
        "euccn" => "gbk",
        "eucjp" | "ujis" => "euc-jp",
        "euckr" | "uhc" => "euc-kr",
        "koi8r" => "koi8-r",
        "koi8u" => "koi8-u",
        "latin7" => "iso-8859-13",
        "latin8" => "iso-8859-14",
        "latin9" => "iso-8859-15",
        "latin10" | "iso885916" => "iso-8859-16",
        "maccyrillic" => "x-mac-cyrillic",
        "macroman" => "macintosh",
        "shiftjis" => "shift_jis",
        "tis620" => "tis-620",
        other => other,
    }
}

/// The name that follows `charset=` in a header.
pub(crate) fn declared(header: &str) -> Option<&str> {
    let (_, rest) = header.split_once("charset=")?;
    rest.trim_start().split(|c: char| c.is_whitespace() || "\\\";".contains(c)).next()
}
