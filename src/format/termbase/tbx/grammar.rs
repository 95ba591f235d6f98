//! What the schemas of TBX allow, and what its dialect TBX-Basic does.

use std::collections::HashSet;

use oxrdf::NamedNode;
use tantivy::time::{Date, Month};

use crate::format::io::text::is_among;
use crate::format::io::xml::Element;

/// An XML id, in the plainest letters.
pub(super) fn is_id(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
}

/// A day, or a day with a time, as XML Schema writes them.
fn is_date(text: &str) -> bool {
    let shape: String = text.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    let number = |at: usize| text.get(at..at + 2).and_then(|digits| digits.parse::<u8>().ok());
    let day = || {
        let year = text[..4].parse().ok().filter(|&year| year > 0)?;
        Date::from_calendar_date(year, Month::try_from(number(5)?).ok()?, number(8)?).ok()
    };
    is_among(&shape, "0000-00-00 0000-00-00T00:00:00 0000-00-00T00:00:00Z")
        && day().is_some()
        && [(11, 24), (14, 60), (17, 60)]
            .iter()
            .all(|&(at, end)| number(at).is_none_or(|n| n < end))
}

/// Whether a field's element is valid inside `parent`. `ids` are the ids that the file has.
pub(super) fn allows(parent: &str, element: &Element, ids: &HashSet<String>) -> bool {
    let members = match parent {
        "conceptEntry" | "termEntry" | "langSec" | "langSet" => {
            "admin adminGrp descrip descripGrp note ref transacGrp xref"
        }
        "tig" => "termNote admin adminGrp descrip descripGrp note ref transacGrp xref",
        "termSec" => {
            "termNote termNoteGrp admin adminGrp descrip descripGrp note ref transacGrp xref"
        }
        "adminGrp" => "adminNote note ref xref",
        "descripGrp" => "admin adminGrp descripNote note ref transacGrp xref",
        "termNoteGrp" => "admin adminGrp note ref transacGrp xref",
        "transacGrp" => "date note ref transacNote xref",
        _ => "",
    };
    if !is_among(&element.name, members) {
        return false;
    }
    let Some(kind) = element.name.strip_suffix("Grp") else {
        return has_its_attributes(element, ids);
    };
    let mut children = element.children();
    children.next().is_some_and(|head| head.name == kind && has_its_attributes(head, ids))
        && children.all(|child| allows(&element.name, child, ids))
}

fn has_its_attributes(element: &Element, ids: &HashSet<String>) -> bool {
    let [kind, target, lang] = ["type", "target", "lang"].map(|name| element.attribute(name));
    let is_link = |target: &str| {
        let rest = target.strip_prefix("http://").or(target.strip_prefix("https://"));
        rest.is_some_and(|rest| !rest.is_empty()) && NamedNode::new(target).is_ok()
    };
    match &*element.name {
        "note" => kind.is_none() && target.is_none(),
        "date" => element.attributes.is_empty() && is_date(&element.raw_text()),
        _ if kind.is_none_or(|kind| kind.trim().is_empty()) => false,
        "xref" => {
            lang.is_none() && target.is_some_and(|target| is_link(target) || ids.contains(target))
        }
        _ => target.is_none_or(|target| ids.contains(target)),
    }
}

/// Each data category of TBX-Basic: its element, where it may stand, and its values if they are few.
const BASIC: [(&str, &str, &str, &str); 17] = [
    ("admin", "customerSubset", "conceptEntry termSec", ""),
    ("admin", "projectSubset", "conceptEntry termSec", ""),
    ("admin", "source", "conceptEntry langSec termSec", ""),
    ("descrip", "subjectField", "conceptEntry", ""),
    ("descrip", "definition", "conceptEntry langSec", ""),
    ("descrip", "context", "termSec", ""),
    ("ref", "crossReference", "conceptEntry termSec", ""),
    ("xref", "externalCrossReference", "conceptEntry langSec termSec", ""),
    ("xref", "xGraphic", "conceptEntry langSec", ""),
    ("transac", "transactionType", "conceptEntry langSec termSec", "origination modification"),
    ("transacNote", "responsibility", "conceptEntry langSec termSec", ""),
    (
        "termNote",
        "administrativeStatus",
        "termSec",
        "preferredTerm-admn-sts admittedTerm-admn-sts deprecatedTerm-admn-sts supersededTerm-admn-sts",
    ),
    ("termNote", "partOfSpeech", "termSec", "noun verb adjective adverb other"),
    ("termNote", "grammaticalGender", "termSec", "masculine feminine neuter other"),
    ("termNote", "termType", "termSec", "fullForm acronym abbreviation shortForm variant phrase"),
    ("termNote", "geographicalUsage", "termSec", ""),
    (
        "termNote",
        "termLocation",
        "termSec",
        "checkBox comboBox comboBoxElement dialogBox groupBox informativeMessage \
        interactiveMessage menuItem progressBar pushButton radioButton slider spinBox tab tableText textBox toolTip user-definedType",
    ),
];

/// Whether a section, with all that is in it, keeps to TBX-Basic.
pub(super) fn is_basic(section: &Element) -> bool {
    let is_usual = |element: &Element, is_grouped: bool| {
        let Some(kind) = element.attribute("type") else { return !element.name.ends_with("Grp") };
        BASIC.iter().any(|&(name, category, places, values)| {
            (name, category) == (&*element.name, kind)
                && is_among(&section.name, places)
                && (values.is_empty() || is_among(&element.raw_text(), values))
                && !(is_grouped && name == "xref")
        })
    };
    section.children().all(|child| match &*child.name {
        "langSec" | "termSec" => is_basic(child),
        name if name.ends_with("Grp") => child.children().all(|member| is_usual(member, true)),
        _ => is_usual(child, false),
    })
}
