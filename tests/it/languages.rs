//! Languages as they are written: affixes, scripts, spacing, symbols and typos.

use termbridge::Closeness::{self, Exact, Inflection, Spelling};
use termbridge::corpus::Miner;
use termbridge::{Hit, Index, Model, Origin, Snapshot, Writer};

use crate::support::*;

fn glossary(lang: &str, stored: &[&str]) -> Snapshot {
    let entry = |(at, text): (usize, &&str)| concept([(lang, *text), ("la", &format!("t{at}"))]);
    Scratch::new().glossary(stored.iter().enumerate().map(entry))
}

fn first_hit(lang: &str, stored: &[&str], asked: &str) -> Option<Hit> {
    glossary(lang, stored).pair(lang, "la").unwrap().lookup(asked).unwrap().into_iter().next()
}

const FORMS: [(&str, &str, &str, Closeness); 42] = [
    ("ko", "풍력 터빈", "풍력터빈", Spelling),
    ("ko", "풍력 터빈", "풍력 터빈을", Inflection),
    ("ko", "풍력 터빈", "풍력터빈에서는", Inflection),
    ("ko", "발전기", "발전기들이", Inflection),
    ("ar", "طاقة", "والطاقة", Inflection),
    ("ar", "طاقة الرياح", "لطاقة الرياح", Inflection),
    ("ar", "شبكة", "للشبكات", Inflection),
    ("he", "אנרגיה", "באנרגיה", Inflection),
    ("he", "טורבינה", "והטורבינות", Inflection),
    ("fa", "کتاب ۱۲", "كتـاب ١٢", Exact),
    ("fa", "انرژي", "انرژی", Exact),
    ("fa", "نسخه ۲", "نسخه 2", Exact),
    ("ja", "サーバー", "サーバ", Spelling),
    ("ja", "プリンタ", "プリンター", Spelling),
    ("ja", "リンゴ", "りんご", Spelling),
    ("ja", "ウィンド・ファーム", "ウィンドファーム", Spelling),
    ("ja", "ユーザインタフェース", "ユーザー・インタフェース", Spelling),
    ("zh", "风力发电机", "風力發電機", Spelling),
    ("zh", "電腦", "电脑", Spelling),
    ("tr", "türbin", "türbinlerinde", Inflection),
    ("tr", "kitap", "kitabından", Inflection),
    ("tr", "rüzgar türbini", "rüzgar türbinlerinin", Inflection),
    ("fi", "roottori", "roottorissa", Inflection),
    ("fi", "asetus", "asetuksissa", Inflection),
    ("fi", "uusi taulukko", "uusi taulukolle", Inflection),
    ("uk", "турбіна", "турбіною", Inflection),
    ("uk", "вітрова турбіна", "вітровими турбінами", Inflection),
    ("ru", "рисунок", "рисунками", Inflection),
    ("de", "Menü", "Menüs", Inflection),
    ("hu", "turbina", "turbinájában", Inflection),
    ("sk", "turbína", "turbínami", Inflection),
    ("bg", "турбина", "турбините", Inflection),
    ("sl", "omrežje", "omrežju", Inflection),
    ("en", "e-mail", "email", Spelling),
    ("en", "email", "e-mail", Spelling),
    ("en", "e-mail", "emails", Inflection),
    ("en", "Wi-Fi", "WiFi", Spelling),
    ("en", "Node.js", "nodejs", Spelling),
    ("en", "nodejs", "Node.js", Spelling),
    ("de", "Wind-Park", "Windpark", Spelling),
    ("en", "kWh", "KWH", Closeness::Case),
    ("en", "TV", "tv", Closeness::Case),
];

#[test]
fn each_form_is_looked_up_and_spotted() {
    for (lang, stored, asked, closeness) in FORMS {
        let snapshot = glossary(lang, &[stored]);
        let answer = snapshot.pair(lang, "la").unwrap().lookup(asked).unwrap();
        assert_eq!(answer.first().and_then(Hit::matched), Some((stored, closeness)), "{asked}");
        assert!(answer[0].confidence() >= 0.9, "{asked}");
        let text = format!("x ({asked}), y");
        let spots = snapshot.spot(lang, &text).unwrap();
        assert_eq!(Vec::from_iter(spots.iter().map(|spot| &text[spot.range.clone()])), [asked]);
    }
}

#[test]
fn other_words_are_not_spotted() {
    for (lang, stored, text) in [
        ("ja", "京都", "東京都に住む"),
        ("ja", "ロック", "ブロックを選ぶ"),
        ("ja", "ビル", "ビールを飲む"),
        ("en", "notable", "there is no table"),
        ("en", "MW", "5 mW"),
        ("ko", "전문", "전문가"),
        ("ko", "정", "어느 정도"),
        ("tr", "içinde", "bunun için"),
        ("fi", "etsi", "hän sanoi että"),
        ("tr", "kar", "karar verdi"),
        ("ar", "لم", "العلم"),
    ] {
        assert_eq!(glossary(lang, &[stored]).spot(lang, text).unwrap(), [], "{text}");
    }
    assert_eq!(glossary("ja", &["京都"]).spot("ja", "京都に住む").unwrap().len(), 1);
}

#[test]
fn in_a_short_symbol_case_is_meaning() {
    for (stored, asked) in [
        ("MW", "mW"),
        ("mg", "Mg"),
        ("MPa", "mPa"),
        ("Mb", "MB"),
        ("Mbps", "MBps"),
        ("MBps", "Mbps"),
    ] {
        assert!(first_hit("en", &[stored], asked).unwrap().confidence() < 0.5, "{asked}");
    }
}

#[test]
fn another_word_is_at_most_a_doubtful_suggestion() {
    for (stored, asked) in [
        (&["nitrate"][..], "nitrite"),
        (&["sodium sulfate"], "sodium sulfite"),
        (&["ethanol"], "methanol"),
        (&["asymmetric"], "symmetric"),
        (&["turbine"], "turbime"),
        (&["casual", "root causal chain"], "causal"),
    ] {
        let answer = glossary("en", stored).pair("en", "la").unwrap().lookup(asked).unwrap();
        let hit = answer.iter().find(|hit| hit.term() == "t0").unwrap();
        assert!(hit.origin() == Origin::Suggested && hit.confidence() < 0.5, "{asked}: {hit:?}");
    }
    for (stored, asked) in
        [("casual", "causal"), ("mattress", "matress"), ("generator", "genreator")]
    {
        let hit = first_hit("en", &[stored], asked).unwrap();
        assert!(hit.origin() == Origin::Approved && hit.confidence() > 0.5, "{asked}: {hit:?}");
    }
}

#[test]
fn an_index_of_format_1_gains_the_looser_keys_when_it_is_compacted() {
    let scratch = Scratch::new();
    scratch.copy_index(concat!(env!("CARGO_MANIFEST_DIR"), "/index/format-1").as_ref());
    let spotted =
        |text| Index::open(scratch.index()).unwrap().snapshot().spot("en", text).unwrap().len();
    assert_eq!(["wind turbines", "wind-mill", "windturbine"].map(spotted), [1, 1, 0]);
    Writer::open(scratch.index()).unwrap().compact().unwrap();
    assert_eq!(["wind turbines", "wind-mill", "windturbine"].map(spotted), [1, 1, 1]);
}

#[test]
fn extraction_gives_the_dictionary_form_if_the_text_has_it() {
    for (lang, text, expected) in [
        ("de", "Auf den Märkten. In den Märkten. Von den Märkten. Die Märkte. Der Markt.", "Markt"),
        (
            "ru",
            "Для турбины. Без турбины. Из турбины. Это турбина. С турбиной. Нет турбин.",
            "турбина",
        ),
        ("ru", "Для ротора. Без ротора. Это ротор. С ротором.", "ротор"),
        (
            "fr",
            "La plage de cellules. Une plage de cellules. Cette plage de cellule. Sa plage de cellules.",
            "plage de cellules",
        ),
        ("en", "The batteries. Of batteries. For batteries. A battery.", "battery"),
        ("fr", "Une éolienne. Cette éolienne. Des éoliennes. Il est éolien.", "éolienne"),
    ] {
        let scratch = Scratch::new();
        let found =
            Miner::new(Model::none()).extract(lang, [scratch.write("a.txt", text)]).unwrap();
        assert_eq!(
            found.items.iter().max_by_key(|term| (term.frequency, term.text.len())).unwrap().text,
            expected
        );
    }
    let scratch = Scratch::new();
    let memory = "on the market\tauf den Märkten\nin the market\tin den Märkten\nof the market\tvon den Märkten\n\
        the trade\tder Markt\nthe roof\tdas Dach\n";
    let found =
        Miner::new(Model::none()).mine("en", "de", [scratch.write("a.tsv", memory)]).unwrap();
    assert_eq!(found.items.iter().find(|pair| pair.source == "market").unwrap().target, "Markt");
}
