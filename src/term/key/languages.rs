//! What each language adds to the rules of matching. The tables are model-written, and cover the
//! inflection of nouns and adjectives. [`Slot`] has their notation, and docs/lookup.md lists them.

use std::sync::OnceLock;

use frostem::Stemmer;

use super::affixes::Slot;
use super::english;
use super::fold::is_letter;
use crate::term::lang::Lang;

struct AffixTable {
    language: &'static str,
    /// Outermost first.
    prefixes: &'static [&'static str],
    endings: &'static [&'static str],
    /// How a stem changes before an ending.
    stems: &'static str,
    /// The letters of the shortest stem.
    least: usize,
}

const fn table(language: &'static str, endings: &'static [&'static str]) -> AffixTable {
    AffixTable { language, prefixes: &[], endings, stems: "", least: 3 }
}

const TABLES: [AffixTable; 10] = [
    AffixTable {
        prefixes: &["و ف!", "ب ك! ل; لل>ال", "ال; ->ال"],
        ..table("ar", &["ها هم ه! ك! نا!; ته تها تك تهم>ة", "ات>- ة; ين ون ان! ا!"])
    },
    table(
        "de",
        &["e! en n! er! ern es s se sen ses; innen>in; en!>um us a; e en er es em>e er es"],
    ),
    table("fa", &["ها های هاي هایی هايي ان! ات! ی! ي! ای! اي!"]),
    AffixTable {
        stems: "kse>s; se s>nen; ee>e; ime>in; ude>us; tV>ttV; kV>kkV; pV>ppV; dV>tV; nnV>ntV; llV>ltV; rrV>rtV; \
            mmV>mpV; ngV>nkV; tee>de; ttee>te; kkee>ke; ntee>nne; ltee>lle; ntime>nnin",
        ..table(
            "fi",
            &[
                "kin! kaan! ko!",
                "si! nsa mme!",
                "n t a! ta tta! na ksi ssa sta lla lta lle seen; VVn>V; \
             ia ien iin issa ista illa ilta ille iksi ina>i e a -; \
             oja ojen>o; uja ujen>u; ita iden ihin issa ista illa ilta ille iksi ina; \
             eja eihin eissa eista eilla eilta eille eiksi eina eita eiden>i; \
             oja ojen oihin oissa oista oilla oilta oille oiksi oina oita! oiden>a; sten>nen s",
            ],
        )
    },
    AffixTable {
        prefixes: &["ו", "ש! כש", "ב ל מ! כ!", "ה; ->ה"],
        stems: "מ>ם; נ>ן; צ>ץ; פ>ף; כ>ך",
        least: 2,
        ..table("he", &["ים! י!; ות!>- ה ת; ת!>ה"])
    },
    table(
        "hu",
        &[
            "ban ben ba! be! ból ből on! en! n! ra! re! ról ről nál nél hoz hez nak nek tól től val vel kal kel ért ig! ként t! ot at et",
            "k! ok ak ek ja je a! e! i! ai ei jai jei",
        ],
    ),
    AffixTable {
        least: 1,
        ..table(
            "ko",
            &[
                "은! 는! 도! 만! 의",
                "을 를 은 는! 이! 가! 에 에서 에게 으로 로! 으로서 로서 으로써 로써 으로부터 로부터 와! 과! 부터 까지 보다 처럼 \
             마다 이나 나! 입니다 이다 이며 이고 인! 하다! 하는! 하고! 하여! 한! 할! 함! 합니다! 하십시오! 하세요! 하지! 하기! \
             하면! 하려면! 하거나! 했습니다! 하시겠습니까! 된! 될! 됨! 되는! 되어! 되지! 됩니다! 되었습니다!",
                "들!",
            ],
        )
    },
    AffixTable {
        stems: "к>ок ек; ц>ец; л>ел; н>ен; ока ека>ка",
        ..table(
            "ru",
            &[
                "а у ом е ы и ов ам ами ах ем ей>-; ы и е у ой ей ам ами ах>а; я ю ем ём е и ей ям ями ях>ь; \
             и е ю ей ям ями ях>я; я ю ем и ев ям ями ях>й; я ю ем и й ям ями ях>е; а у ом е ам ами ах>о; \
             а у ем ам ами ах!>е; ью>ь; -!>а о; \
             ого ому ым ом ая ую ое ой ые ых ыми>ый ая ое ые ой; \
             его ему ого ому им ем ом ая яя ую юю ое ее ой ей ие их ими>ий ая яя ое ее ие",
            ],
        )
    },
    AffixTable {
        stems: "ğ>k; b>p; d>t",
        ..table(
            "tr",
            &[
                "dır dur tır tur ki!",
                "ı! u! yı yu nı nu e! a! ye ya ne na de da te ta nde nda den dan ten tan nden ndan ın un nın nun le! la! yle yla",
                "ı u sı su ımız umuz ınız unuz mız muz nız nuz; ınız unuz>ı u; nız nuz>sı su; leri ları>ı u sı su",
                "ler lar",
            ],
        )
    },
    AffixTable {
        stems: "к>ок; ц>ець; ост>ість; ор>ір",
        ..table(
            "uk",
            &[
                "а у ом ові і и ів ам ами ах ем>-; и і у ою ею ам ами ах>а; я ю ем еві і ів ей ям ями ях>ь; \
             і ї ю ею єю й ям ями ях>я; ю ем єм і ї я ям ями ях їв>й; а у ом і ам ами ах>о; я ю ем і ів ям ями ях>е; \
             ні ню ням нями нях ь>ня; ці>ка к; -!>а о; \
             ого ому им ім а у е ої ій ою і их ими>ий а е і ій",
            ],
        )
    },
];

/// For the general rule, where no stemmer and no table knows the language.
const VOWELS: &str = "a e i o u y а я е о и ы і у ю ь";
const GENERAL_STEM: usize = 4;

/// In these languages only a term's last word takes endings, and they may stand after a space.
const HEAD_LAST: &str = "hu ko tr";
/// The stemmers of these languages take off endings of any length, and those are no derivations.
const AGGLUTINATIVE: &str = "et eu ta";
/// The stemmers of these languages join many unrelated words, so in running text the table must agree.
const OVERSTEMMED: &str = "ar fa fi hu tr";
const UNINFLECTED: &str = "bo ja km lo my th und vi yo yue zh";
/// A space in the wrong place makes no other words in these languages.
const FREE_SPACING: &str = "fa ja ko th ur yue zh";
/// The languages that write compounds as one word. Elsewhere a word inside another is an accident.
const COMPOUNDING: &str = "af da de et fi fo fy hu is ko lb nb nl nn no sv";
/// In these languages a stem changes with its ending, in more ways than a stemmer or a table follows.
const HIGHLY_INFLECTED: &str =
    "be bg bs cs el et eu fi hr hu hy is ka lt lv mk pl ro ru sk sl sr tr uk";
/// The common forms that a language's stemmer and table miss. They take no part in a
/// lookup: a check of a translation must know every form, or it raises a false alarm.
const UNSTEMMED: [(&str, &str); 8] = [
    // The article, before a stem that is too short for the table.
    ("ar", "ال وال بال لل"),
    ("de", "en>o on; ien>-; izes>ex ix; i>us o; a>um on"),
    ("en", "ves>f fe; men>man; ices>ex ix; ses>sis; ia>ium ion; ta>tum"),
    ("es", "ces>z"),
    (
        "fr",
        "ux>u; aux>al ail; ive ives>if; euve euves>euf; elle elles>eau; \
         euse euses>eux eur; nche nches>nc; lique liques>lic; lle lles>l; nne nnes>n",
    ),
    ("it", "chi che ci>co ca; ghi ghe gi>go ga"),
    ("pt", "oes aes>ao; is>l il; ns>m"),
    ("ru", "ени енем ена ён енам енами енах>я; еек>ейка; оек>ойка; аек>айка"),
];

pub(crate) fn is_highly_inflected(lang: &Lang) -> bool {
    HIGHLY_INFLECTED.split(' ').any(|code| code == lang.language())
}

/// The dictionary forms that a plain word may have by [`UNSTEMMED`].
pub(crate) fn unstemmed_bases(word: &str, lang: &Lang) -> Vec<String> {
    static SLOTS: [OnceLock<Slot>; UNSTEMMED.len()] = [const { OnceLock::new() }; _];
    let mut forms = vec![word.to_owned()];
    if let Some(at) = UNSTEMMED.iter().position(|(code, _)| *code == lang.language()) {
        let slot = SLOTS[at].get_or_init(|| Slot::new(UNSTEMMED[at].1));
        slot.apply(&mut forms, 0, 2, lang.language() == "ar");
    }
    forms.split_off(1)
}

/// Whether one word of the language is often several of another, as in German.
pub(crate) fn joins_words(lang: &Lang) -> bool {
    COMPOUNDING.split(' ').any(|code| code == lang.language())
}

#[derive(Debug)]
struct Slots {
    prefixes: Vec<Slot>,
    endings: Vec<Slot>,
    stems: Slot,
    least: usize,
}

/// One language's rules.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Morphology {
    slots: Option<&'static Slots>,
    is_general: bool,
    pub is_head_last: bool,
    pub is_agglutinative: bool,
    pub is_overstemmed: bool,
    pub has_free_spacing: bool,
    pub is_chinese: bool,
    pub is_english: bool,
}

impl Morphology {
    pub fn of(language: &str, stemmer: Option<&Stemmer>) -> Morphology {
        static SLOTS: [OnceLock<Slots>; TABLES.len()] = [const { OnceLock::new() }; _];
        let is_among = |languages: &str| languages.split(' ').any(|own| own == language);
        let read = |slots: &[&str]| slots.iter().map(|slot| Slot::new(slot)).collect();
        let parse = |AffixTable { prefixes, endings, stems, least, .. }: &AffixTable| Slots {
            prefixes: read(prefixes),
            endings: read(endings),
            stems: Slot::new(stems),
            least: *least,
        };
        let at = TABLES.iter().position(|table| table.language == language);
        let slots = at.map(|at| SLOTS[at].get_or_init(|| parse(&TABLES[at])));
        Morphology {
            slots,
            is_general: slots.is_none() && stemmer.is_none() && !is_among(UNINFLECTED),
            is_head_last: is_among(HEAD_LAST),
            is_agglutinative: is_among(AGGLUTINATIVE),
            is_overstemmed: is_among(OVERSTEMMED),
            has_free_spacing: is_among(FREE_SPACING),
            is_chinese: is_among("zh yue"),
            is_english: language == "en",
        }
    }

    /// Whether the language has rules by which [`bases`](Self::bases) finds dictionary forms.
    pub fn has_bases(self) -> bool {
        self.slots.is_some() || self.is_general
    }

    /// A plain word, and then each dictionary form that it may be an inflection of.
    pub fn bases(self, word: &str) -> Vec<String> {
        let mut forms = vec![word.to_owned()];
        if let Some(Slots { prefixes, endings, stems, least }) = self.slots {
            endings.iter().for_each(|slot| slot.apply(&mut forms, 0, *least, false));
            forms.retain(|stem| {
                word.strip_prefix(&**stem).is_none_or(|ending| may_follow(stem, ending))
            });
            stems.apply(&mut forms, 1, 1, false);
            prefixes.iter().for_each(|slot| slot.apply(&mut forms, 0, *least, true));
        } else if self.is_general && word.chars().all(is_letter) {
            add_general_bases(word, &mut forms);
        } else if self.is_english {
            forms.extend(english::irregular_singular(word));
        }
        forms
    }
}

/// Takes off up to three letters. In Latin and Cyrillic script an ending starts or follows a vowel,
/// and the dictionary form may end in one.
fn add_general_bases(word: &str, forms: &mut Vec<String>) {
    let is_alphabetic = word.starts_with(|c: char| c.is_ascii() || ('а'..='ӿ').contains(&c));
    let vowels =
        || VOWELS.split(' ').filter(|vowel| is_alphabetic && vowel.is_ascii() == word.is_ascii());
    let cuts = Vec::from_iter(word.char_indices().skip(GENERAL_STEM));
    for &(at, _) in cuts.iter().rev().take(3) {
        let (stem, ending) = word.split_at(at);
        let starts_with_vowel = vowels().any(|vowel| ending.starts_with(vowel));
        if !is_alphabetic || starts_with_vowel || vowels().any(|vowel| stem.ends_with(vowel)) {
            forms.push(stem.to_owned());
        }
        if starts_with_vowel {
            forms.extend(vowels().map(|vowel| format!("{stem}{vowel}")));
        }
    }
}

/// Korean particles have one form after a vowel and another after a consonant, so `전문가` is not
/// `전문` with a particle.
fn may_follow(stem: &str, ending: &str) -> bool {
    let Some(last @ '가'..='힣') = stem.chars().next_back() else { return true };
    // Unicode lists each syllable with its 27 final consonants after it.
    let is_open = (last as u32 - '가' as u32).is_multiple_of(28);
    let barred = if is_open { "을은과으" } else { "를는와가" };
    !ending.starts_with(|c| barred.contains(c))
}
