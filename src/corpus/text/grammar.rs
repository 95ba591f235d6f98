//! What a part-of-speech tagger would know of a language's closed classes. The lists are
//! model-written. Open classes are worked out from each corpus, in `tagging.rs`.

use crate::term::Lang;

/// Each list is of folded words, with spaces between.
#[derive(Debug)]
pub(crate) struct Grammar {
    /// Words that start a noun phrase, and so follow a verb but seldom a noun.
    pub determiners: &'static str,
    /// Words that may join the words of a term.
    pub connectors: &'static str,
    /// The determiners that may follow a connector inside a term.
    pub inner_determiners: &'static str,
    /// Words that stand before a verb.
    pub verb_cues: &'static str,
    /// More words that no term has, beside the language's stop words.
    pub others: &'static str,
    /// A word with such an ending is likely a verb or an adverb.
    pub verb_endings: &'static str,
    /// The endings that only look like a verb's.
    pub noun_endings: &'static str,
    /// A verb with such an ending can describe a noun.
    pub participle_endings: &'static str,
    /// A word with such an ending cannot end a term.
    pub open_endings: &'static str,
    /// The last letters of inflected forms. With none, any short ending is an inflection.
    pub inflections: &'static str,
    pub is_head_last: bool,
    pub capitalises_nouns: bool,
    /// Whether a short word is joined to the next by an apostrophe.
    pub elides: bool,
}

pub(crate) fn ends_in(endings: &str, word: &str) -> bool {
    let leaves_a_stem = |stem: &str| stem.chars().count() > 2;
    endings
        .split_ascii_whitespace()
        .any(|ending| word.strip_suffix(ending).is_some_and(leaves_a_stem))
}

impl Grammar {
    pub fn of(lang: &Lang) -> &'static Grammar {
        match lang.language() {
            "en" => &ENGLISH,
            "fr" => &FRENCH,
            "de" => &GERMAN,
            "es" => &SPANISH,
            "it" => &ITALIAN,
            "pt" => &PORTUGUESE,
            "nl" => &DUTCH,
            "ru" => &RUSSIAN,
            "zh" => &CHINESE,
            _ => &UNKNOWN,
        }
    }
}

const UNKNOWN: Grammar = Grammar {
    determiners: "",
    connectors: "",
    inner_determiners: "",
    verb_cues: "",
    others: "",
    verb_endings: "",
    noun_endings: "",
    participle_endings: "",
    open_endings: "",
    inflections: "",
    is_head_last: true,
    capitalises_nouns: false,
    elides: false,
};

const ENGLISH: Grammar = Grammar {
    determiners: "the a an this these those its their our your his her my each every any some no all both another",
    connectors: "of",
    verb_cues: "i we you he she it they who which is are was were be been being has have had do does did \
        can cannot could may might must shall should will would not also",
    others: "however therefore thus hence although though whereas whether whose within without among amongst \
        across along around behind beyond despite except per since toward towards unless unlike upon via versus \
        vs etc e.g i.e al et either neither even still yet often always never already almost rather well \
        much many several less least various others one two three four five six seven eight nine ten \
        first second third due according including using based compared moreover furthermore mr mrs ms dr",
    verb_endings: "ed ly",
    noun_endings: "eed upply embly aly mily",
    participle_endings: "ed ing",
    inflections: "s",
    ..UNKNOWN
};

const FRENCH: Grammar = Grammar {
    determiners: "le la les l' un une ce cet cette ces son sa ses leur leurs notre nos votre vos chaque aucun aucune",
    connectors: "de d' du des à au aux en par",
    inner_determiners: "le la les l' leur leurs",
    verb_cues: "je il elle ils elles on nous vous qui se s' ne n' est sont était étaient été être sera seront \
        a ont avait avaient avons avoir peut peuvent pouvez doit doivent devez pas",
    others: "qu' c' j' m' t' jusqu' lorsqu' puisqu' plus moins très aussi ainsi alors donc car comme si entre sans \
        sous chez vers selon après avant depuis pendant lors dont où tout tous toute toutes autre autres \
        plusieurs quelque quelques certains certaines cela ceci celui celle ceux celles cependant toutefois également encore \
        bien peu afin parmi contre soit ni non etc deux trois quatre cinq six sept huit neuf dix quand \
        lorsque puis déjà souvent toujours jamais quel quelle quels quelles lequel laquelle tel telle tels \
        telles versus vs mme",
    verb_endings: "aient ait ons ez ront rait ellement ivement amment emment iquement alement eusement ièrement",
    participle_endings: "é ée és ées ant",
    inflections: "s x e",
    is_head_last: false,
    elides: true,
    ..UNKNOWN
};

const GERMAN: Grammar = Grammar {
    determiners: "der die das den dem des ein eine einen einem einer eines diese dieser dieses diesen diesem \
        jede jeder jedes kein keine im am zum zur vom beim",
    verb_cues: "ich wir sie er es man sich nicht zu",
    others: "sowie bzw jedoch dabei dazu daher somit bereits zwei drei vier wurde wurden werden herr frau",
    capitalises_nouns: true,
    ..UNKNOWN
};

const SPANISH: Grammar = Grammar {
    determiners: "el la los las un una unos unas este esta estos estas ese esa su sus cada",
    connectors: "de del a al en por",
    inner_determiners: "la los las",
    verb_cues: "se que no es son fue fueron era ser ha han había puede pueden debe deben",
    others: "así además según mediante dos tres cuatro cinco aunque tras bajo hacia cualquier varios varias \
        mismo misma dicho dicha etc sr sra",
    verb_endings: "mente ando iendo aron ieron amos emos arse erse irse",
    participle_endings: "ado ada ados adas ido ida idos idas",
    inflections: "s a",
    is_head_last: false,
    ..UNKNOWN
};

const ITALIAN: Grammar = Grammar {
    determiners: "il lo la i gli le l' un uno una un' questo questa questi queste ogni",
    connectors: "di d' del dello della dell' dei degli delle a al alla all' da in per",
    inner_determiners: "lo la le l'",
    verb_cues: "si che non è sono era essere ha hanno può possono deve devono viene vengono",
    others: "nell' sull' dall'",
    verb_endings: "mente ando endo iamo arsi",
    participle_endings: "ato ata ati ate ito ita iti ite",
    is_head_last: false,
    elides: true,
    ..UNKNOWN
};

const PORTUGUESE: Grammar = Grammar {
    determiners: "o a os as um uma este esta estes estas seu sua seus suas cada",
    connectors: "de do da dos das em por",
    verb_cues: "se que não é são foi foram ser tem têm pode podem deve devem",
    ..SPANISH
};

const DUTCH: Grammar = Grammar {
    determiners: "de het een deze dit elke hun onze geen",
    connectors: "van",
    verb_cues: "ik we wij ze zij hij u men te niet wordt worden werd werden kan kunnen moet moeten",
    inflections: "s n e",
    ..UNKNOWN
};

const RUSSIAN: Grammar = Grammar {
    // It has no articles, but a noun phrase follows a preposition as surely.
    determiners: "в во на для из от при по с со к о об без над под этот эта это эти этого этой этих",
    verb_cues: "я мы вы он она они оно не был была было были будет будут может могут должен должна должны можно",
    others: "также который которая которое которые которых которой котором является являются однако т.д т.е",
    verb_endings: "ать ять еть ить уть ться тся ает яет еет ует ают яют еют уют лся лась лось лись ировал ировала",
    open_endings: "ый ая ое ые ых ого ому ую ыми ым ной ский ские ских ской",
    is_head_last: false,
    ..UNKNOWN
};

const CHINESE: Grammar = Grammar {
    determiners: "的 该 这 这个 这些 此 其 各 每 了",
    verb_cues: "不 可以 可 能 能够 将 会 要 应 已 已经 被 所 都 也 就 并 需要 必须 我们",
    others: "中 上 下 内 后 前 时 为 是 有 在 和 与 及 或 等 对 个 进行 具有 一个 一种 更 最 很 较 年 月 日",
    ..UNKNOWN
};
