//! Model numbers, sizes and quantities, which documents spell in many ways.

/// A code of more parts has too many spellings to list.
pub(super) const MOST_PARTS: usize = 5;
const LONGEST: usize = 64;
const MOST_SPELLINGS: usize = 24;

/// Model-written: the usual units of goods. Each line has a symbol, and then the unit's names.
const UNITS: [&str; 22] = [
    "mm millimeter millimeters millimetre millimetres",
    "cm centimeter centimeters centimetre centimetres zentimeter",
    "m meter meters metre metres mètres metros metri",
    "km kilometer kilometers kilometre kilometres",
    "inch inches zoll pouces pulgadas pollici polegadas tum cali дюймов",
    "ft foot feet",
    "ml milliliter milliliters millilitre millilitres мл",
    "l liter liters litre litres litro litros litri л",
    "oz ounce ounces",
    "mg",
    "g gram grams gramm grammes gramos grammi г",
    "kg kilo kilos kilogram kilograms kilogramm кг",
    "lb lbs",
    "mb mo мб",
    "gb go gigabyte gigabytes гб",
    "tb terabyte terabytes тб",
    "w watt watts вт",
    "kw квт",
    "v volt volts",
    "mah",
    "hz гц",
    "ghz",
];

/// Whether a text has a digit and no part that is a word, as `3d` and `V90-2.0` do. `3d-printer` is
/// no code.
pub(super) fn is_code(text: &str) -> bool {
    let is_word = |part: &str| part.chars().count() > 3 && part.chars().all(char::is_alphabetic);
    text.contains(|c: char| c.is_ascii_digit()) && !text.split('-').any(is_word)
}

/// The symbol and the names of a unit of measure, if the word is one of them.
pub(super) fn unit_names(word: &str) -> Option<impl Iterator<Item = &'static str> + use<>> {
    let word = word.to_lowercase();
    UNITS.iter().map(|line| line.split(' ')).find(|names| names.clone().any(|name| name == word))
}

/// The ways to write a code: with and without a gap between its letters and digits, with either
/// decimal mark, and with its unit's symbol or any of the names that `is_used` accepts.
pub(crate) fn spellings(code: &str, is_used: impl Fn(&str) -> bool) -> Vec<String> {
    let code = code.replace(['×', '*'], "x");
    let parts = parts(&code);
    if parts.len() > MOST_PARTS || code.len() > LONGEST {
        return Vec::new();
    }
    let is_number =
        |at: usize| parts.get(at).is_some_and(|part| part.starts_with(char::is_numeric));
    let mut spellings = vec![String::new()];
    for (at, &part) in parts.iter().enumerate() {
        let follows_number = at > 0 && is_number(at - 1);
        let mut forms = vec![part.to_owned()];
        if is_number(at) {
            forms.extend([part.replace('.', ","), part.replace(',', ".")]);
        } else if follows_number && is_number(at + 1) && part.eq_ignore_ascii_case("x") {
            forms.push("×".to_owned());
        } else if follows_number && let Some(mut names) = unit_names(part) {
            forms.extend(names.next().map(str::to_owned));
            forms.extend(names.filter(|name| is_used(name)).map(str::to_owned));
        }
        let gaps: &[&str] = match at {
            0 => &[""],
            _ if follows_number && is_number(at) => &[" "],
            _ => &["", " "],
        };
        let mut longer = Vec::new();
        for form in &forms {
            for gap in gaps {
                longer.extend(spellings.iter().map(|start| format!("{start}{gap}{form}")));
            }
        }
        spellings.clear();
        for spelling in longer {
            if !spellings.contains(&spelling) {
                spellings.push(spelling);
            }
        }
    }
    // People write a code with every gap or with none, far more often than with some.
    spellings.sort_by_key(|spelling| {
        let gaps = spelling.matches(' ').count();
        gaps.min(parts.len() - 1 - gaps)
    });
    spellings.truncate(MOST_SPELLINGS);
    spellings
}

/// The runs of letters, and the numbers with their decimals.
fn parts(code: &str) -> Vec<&str> {
    let (mut parts, mut rest) = (Vec::new(), code);
    while let Some(start) = rest.find(char::is_alphanumeric) {
        rest = &rest[start..];
        let is_number = rest.starts_with(char::is_numeric);
        let continues = |c: char| match is_number {
            true => c.is_numeric() || ".,".contains(c),
            false => c.is_alphanumeric() && !c.is_numeric(),
        };
        let (part, after) = rest.split_at(rest.find(|c| !continues(c)).unwrap_or(rest.len()));
        parts.push(part.trim_end_matches(['.', ',']));
        rest = after;
    }
    parts
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_code_has_the_spellings_that_documents_use() {
        for (typed, written) in [
            ("wh1000xm4", "wh 1000xm4"),
            ("WH-1000XM4", "WH1000XM4"),
            ("1tb", "1 tb"),
            ("1.5 liters", "1,5l"),
            ("65 inch", "65 zoll"),
            ("180x200", "180×200"),
            ("180×200 cm", "180 x 200 cm"),
        ] {
            let spellings = super::spellings(typed, |name| name == "zoll");
            assert!(spellings.iter().any(|one| one == written), "{typed}: {spellings:?}");
        }
        assert_eq!(super::spellings("2 4", |_| true), ["2 4"]);
    }
}
