//! Fields to elements and back.

use super::categories::{Level, usual_element};
use super::extras::{self, legible};
use crate::format::io::xml::{Element, SPACES};
use crate::term::{Field, Lang, Role};

/// What an element says. In a group, the first member has the others as its details.
pub(crate) fn fields(element: &Element, level: Level) -> Vec<Field> {
    if !["Grp", "List", "Sec"].iter().any(|ending| element.name.ends_with(ending)) {
        return Vec::from_iter(field(element, level));
    }
    if let Some(field) = restored(element) {
        return vec![field];
    }
    let (mut all, mut head) = (Vec::<Field>::new(), "");
    for member in element.children() {
        if member.name != head
            && level != Level::Detail
            && let Some(field) = all.last_mut()
        {
            field.details.extend(fields(member, Level::Detail));
        } else {
            head = &member.name;
            all.extend(fields(member, level));
        }
    }
    all
}

fn field(element: &Element, level: Level) -> Option<Field> {
    let (value, target) = (element.text(), element.attribute("target"));
    if value.is_empty() && target.is_none() {
        return None;
    }
    // In the DCT style the element is named after its category, and implies no other.
    let name = element.attribute("type").unwrap_or(&element.name);
    let mut field = Field::new(name, &value);
    let is_classified = element.attribute("type").is_some() || name == "date";
    if is_classified && element.name != usual_element(name, level) {
        field.element = Some(element.name.clone());
    }
    (field.target, field.lang) = (target.map(str::to_owned), element.lang());
    let role = element.attribute("role").and_then(|role| serde_json::from_value(role.into()).ok());
    Some(Field { role: role.or(field.role), ..field })
}

/// The field that keeps a term's id, which TBX has in an attribute.
pub(super) fn term_id(id: &str) -> Field {
    Field { element: Some("@".to_owned()), ..Field::new("id", id) }
}

/// The standard's name for what the field holds.
pub(super) fn category(field: &Field) -> &str {
    match field.role() {
        Some(Role::Subject) => "subjectField",
        Some(Role::Definition) => "definition",
        Some(Role::Context) => "context",
        _ if field.name().trim().is_empty() => "field",
        _ => field.name(),
    }
}

/// A field as its own name and element say, which the schema may not allow. `implied` is the
/// language of the section that it stands in.
pub(super) fn plain(field: &Field, level: Level, implied: Option<&Lang>) -> Element {
    let name = field.element.as_deref().unwrap_or_else(|| usual_element(field.name(), level));
    let kind = legible(field.name());
    let is_implied = kind == name && ["note", "date"].contains(&name);
    let head = Element::new(name)
        .with("type", (!is_implied).then_some(&*kind))
        .with("target", field.target())
        .with("xml:lang", field.lang().filter(|&lang| Some(lang) != implied).map(Lang::as_str))
        .saying(&legible(field.value()));
    if level == Level::Detail || field.details.is_empty() && name != "transac" {
        return head;
    }
    grouped(head, field.details.iter().map(|detail| plain(detail, Level::Detail, None)))
}

/// Any field in a form that the schema allows: its texts for all to read, and the rest in a note.
pub(super) fn described(field: &Field, implied: Option<&Lang>) -> Element {
    let shown = |element, field: &Field| {
        Element::new(element)
            .with("type", &*legible(category(field)))
            .saying(&legible(field.value()))
    };
    let blanked = |field: &Field| {
        field.with_value(if as_read(field.value()) == field.value() { "" } else { field.value() })
    };
    let mut rest = blanked(field);
    rest.details = field.details.iter().map(blanked).collect();
    let lang = field.lang().filter(|&lang| Some(lang) != implied).map(Lang::as_str);
    Element::new("descripGrp")
        .holding([shown("descrip", field).with("xml:lang", lang)])
        .holding(field.details.iter().map(|detail| shown("admin", detail)))
        .holding([extras::write("note", &rest)])
}

fn as_read(text: &str) -> String {
    legible(text).trim_matches(SPACES).to_owned()
}

/// The field that [`described`] wrote, with the texts as they now stand.
pub(super) fn restored(group: &Element) -> Option<Field> {
    let mut field: Field = extras::read(group)?;
    let refill = |field: &mut Field, shown: &Element| {
        if as_read(field.value()) != shown.text() {
            field.value = shown.text();
        }
    };
    refill(&mut field, group.child("descrip")?);
    for (detail, shown) in field.details.iter_mut().zip(group.all("admin")) {
        refill(detail, shown);
    }
    Field::validate_all(std::slice::from_ref(&field)).ok().map(|()| field)
}

/// A field with its details. A detail that could pass for another field gets a group of its own, and
/// so does a transaction.
pub(crate) fn grouped(head: Element, details: impl Iterator<Item = Element>) -> Element {
    let group = |head: Element| {
        let has_group = ["admin", "transac", "termNote", "termComp"].contains(&&*head.name);
        Element::new(&format!("{}Grp", if has_group { &head.name } else { "descrip" }))
            .holding([head])
    };
    let mut members: Vec<Element> = Vec::new();
    for detail in details {
        let joins = |last: &mut Element| {
            last.name == "transacGrp" && ["date", "transacNote"].contains(&&*detail.name)
        };
        let member = match members.pop_if(joins) {
            Some(transaction) => transaction.holding([detail]),
            None if detail.name == head.name || detail.name == "transac" => group(detail),
            None => detail,
        };
        members.push(member);
    }
    group(head).holding(members)
}
