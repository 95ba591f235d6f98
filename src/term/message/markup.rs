//! Placeholders, tags, escapes and quoted code.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::FxHashSet;

/// No repeat runs past the character that would start it again, so a search takes linear time.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x)
        (?<code>
              < (?:code|tt|samp|var|literal|command) (?:\ [^<>]*)? > [^<]* </[a-z]+>
            | (?: :[a-z]{2,12} ){0,2} :? (?: ``[^`]+`` | `[^`\s] (?:[^`]*[^`\s])? ` ))
        | (?<variable>  # A name, or printf's %s before a word.
              % [[:alpha:]] [[:word:]]+
            | \$t\( [^()]* \) | \$\( [[:word:]]+ \) | \$ [[:alpha:]] [[:word:]]* \$?)
        | (?<placeholder>
              \{\{ [[:alpha:]]+ : [^{}|]* \|  # MediaWiki's {{PLURAL:$1|, which text follows.
            | \{\{ [^{}]* \}\}
            | [$%]? \{ [^{}\s]* \}
            | \{ \s* [$-]? [[:word:].-]+ \s* (?: , \s* (?:number|date|time) [^{}]* | \( [^{}]* \) \s* )? \}
            | % (?:[0-9]+\$)? \#@ [[:word:]]+ @
            | % [0-9$.]* < [[:word:]]+ > [sdf]?
            | % (?: \( [^()\s]+ \) )? [0-9$.*-]+ [lhz]* [[:alpha:]@]
            | % (?: \( [^()\s]+ \) )? [[:alpha:]@]
            | % [0-9]+)
        | (?<tag> </? [[:alnum:]] [^<>]* >)
        | (?<entity> & \#? [[:alnum:].]+ ;)
        | \\ [nrt]"#;
    Regex::new(pattern).expect("every test of messages compiles it")
});

/// Such a tag may stand inside a word, as one that underlines a letter does.
const EMPHASIS: [&str; 6] = ["b", "i", "u", "em", "strong", "span"];
/// The tags of HTML that often have no end.
const UNCLOSED: [&str; 4] = ["br", "hr", "li", "p"];

/// Where a text that has no translation has placeholders and tags.
pub(crate) fn placeholders(text: &str) -> Vec<Range<usize>> {
    let range = |piece: Captures<'_>| {
        let own = ["placeholder", "tag", "entity"].iter().find_map(|kind| piece.name(kind))?;
        // A person may type `50%20`, with no placeholder in mind.
        let runs_on = own.as_str().starts_with('%')
            && (text[own.end()..].starts_with(char::is_alphanumeric)
                || own.as_str().ends_with(char::is_numeric));
        (!runs_on).then(|| own.range())
    };
    MARKUP.captures_iter(text).filter_map(range).collect()
}

/// Both texts without their markup.
pub(super) fn removed(pair: [&str; 2]) -> [String; 2] {
    let pieces = pair.map(|text| match text.contains(['<', '`', '%', '$', '{', '&', '\\']) {
        true => Vec::from_iter(MARKUP.captures_iter(text)),
        false => Vec::new(),
    });
    let spelt = pieces.each_ref().map(|all| FxHashSet::from_iter(all.iter().map(|own| &own[0])));
    [0, 1].map(|side| without(pair[side], &pieces[side], [&spelt[side], &spelt[1 - side]]))
}

/// `own` and `other` are the pieces of this text and of its translation, as they are spelt.
fn without(text: &str, pieces: &[Captures<'_>], [own, other]: [&FxHashSet<&str>; 2]) -> String {
    let (mut kept, mut done) = (String::with_capacity(text.len()), 0);
    for piece in pieces {
        let (range, spelt) = (piece.get_match().range(), &piece[0]);
        kept.push_str(&text[done..range.start]);
        done = range.end;
        if piece.name("tag").is_some() {
            let name = spelt.trim_start_matches(['<', '/']).split([' ', '>', '/']).next();
            let name = name.unwrap_or_default();
            let is_among = |names: &[&str]| names.iter().any(|own| own.eq_ignore_ascii_case(name));
            let parts_words =
                kept.ends_with(char::is_lowercase) && text[done..].starts_with(char::is_uppercase);
            let is_tag = is_among(&UNCLOSED)
                || spelt.contains(['/', '='])
                || other.contains(spelt)
                || own.contains(&*format!("</{name}>"));
            kept.push_str(match (is_among(&EMPHASIS), is_tag) {
                (true, _) if !parts_words => "",
                (false, false) => spelt,
                _ => " ",
            });
        } else if piece.name("variable").is_some() {
            let word = spelt.strip_prefix("%s").or(spelt.strip_prefix("%d"));
            kept.push('…');
            kept.extend(word.filter(|_| !other.contains(spelt)));
        } else {
            kept.push(if spelt.starts_with(['&', '\\']) { ' ' } else { '…' });
        }
    }
    kept + &text[done..]
}
