//! Rules that take an affix off a word, and put the dictionary form's own in its place.

use super::fold::unaccented;

/// The affixes that can stand in one position of a word.
///
/// A slot is written as groups between semicolons. In `а ом>- ь`, either affix on the left gives
/// either on the right, where `-` is none. A group with no `>` only takes off. `V` stands for one
/// vowel on both sides, and `!` marks an affix that needs a stem of one more letter.
#[derive(Debug)]
pub(super) struct Slot(Vec<Rule>);

#[derive(Debug)]
struct Rule {
    affix: String,
    restores: Vec<String>,
    extra: usize,
}

impl Slot {
    pub fn new(text: &str) -> Slot {
        let mut rules = Vec::new();
        for group in text.split(';') {
            let (affixes, restores) = group.split_once('>').unwrap_or((group, "-"));
            let vowels =
                if group.contains('V') { &["a", "e", "i", "o", "u", "y"][..] } else { &[""] };
            for vowel in vowels {
                let spell =
                    |affix: &str| unaccented(&affix.replace('V', vowel).replace(['-', '!'], ""));
                let restores: Vec<String> = restores.split_whitespace().map(spell).collect();
                rules.extend(affixes.split_whitespace().map(|affix| Rule {
                    affix: spell(affix),
                    restores: restores.clone(),
                    extra: affix.ends_with('!').into(),
                }));
            }
        }
        Slot(rules)
    }

    /// Adds to `forms` what each from `first` on becomes. A stem has at least `least` letters.
    pub fn apply(&self, forms: &mut Vec<String>, first: usize, least: usize, is_prefix: bool) {
        for at in first..forms.len() {
            for Rule { affix, restores, extra } in &self.0 {
                let stem = if is_prefix {
                    forms[at].strip_prefix(affix)
                } else {
                    forms[at].strip_suffix(affix)
                };
                let is_long = |stem: &&str| stem.chars().count() >= least + extra;
                let Some(stem) = stem.filter(is_long).map(str::to_owned) else { continue };
                for own in restores {
                    let form =
                        if is_prefix { format!("{own}{stem}") } else { format!("{stem}{own}") };
                    if !forms.contains(&form) {
                        forms.push(form);
                    }
                }
            }
        }
    }
}
