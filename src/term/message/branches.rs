//! The branches of ICU's `plural` and `select`.

use formatjs_icu_messageformat_parser::{MessageFormatElement as Element, Parser, ParserOptions};

/// The parser recurses for each brace, and each branch repeats the text around it. A message with
/// more braces is read as plain text.
const MOST_BRACES: usize = 128;

/// A selector, such as `one`, and the message that it chooses.
type Branch<'a> = (&'a str, &'a [Element]);
/// The branch that is taken for each of some arguments.
type Choices<'a> = Vec<(&'a str, &'a str)>;

/// Both messages as they read in each branch of the second, or `None` if neither has a branch.
pub(super) fn paired(pair: [&str; 2]) -> Option<Vec<[String; 2]>> {
    let parsed = pair.map(parse);
    if parsed.iter().all(Option::is_none) {
        return None;
    }
    let mut all = Vec::new();
    add_choices(parsed[1].as_deref().unwrap_or_default(), &Vec::new(), &mut all);
    if all.is_empty() {
        all.push(Vec::new());
    }
    let read = |choices: &Choices<'_>| {
        [0, 1].map(|side| match &parsed[side] {
            Some(elements) => text(elements, choices),
            None => pair[side].to_owned(),
        })
    };
    let mut texts = Vec::from_iter(all.iter().map(read));
    texts.dedup();
    Some(texts)
}

/// Only a message with branches is parsed, since ICU's quoting would misread any other's `l'{0}`.
fn parse(message: &str) -> Option<Vec<Element>> {
    let may_branch = (2..=MOST_BRACES).contains(&message.matches('{').count())
        && (message.contains("plural") || message.contains("select"));
    let options = || ParserOptions { ignore_tag: true, ..ParserOptions::default() };
    let elements = may_branch.then(|| Parser::new(message, options()).parse().ok())??;
    elements.iter().any(|element| branches(element).is_some()).then_some(elements)
}

/// An element's argument, and its branches by their selectors.
fn branches(element: &Element) -> Option<(&str, Vec<Branch<'_>>)> {
    match element {
        Element::Plural(own) => {
            let all = own.options.iter().map(|(rule, branch)| (rule.as_str(), &branch.value[..]));
            Some((&own.value, all.collect()))
        }
        Element::Select(own) => {
            let all = own.options.iter().map(|(case, branch)| (case.as_str(), &branch.value[..]));
            Some((&own.value, all.collect()))
        }
        _ => None,
    }
}

/// Adds the choices that lead to each innermost branch.
fn add_choices<'a>(elements: &'a [Element], outer: &Choices<'a>, all: &mut Vec<Choices<'a>>) {
    for (argument, branches) in elements.iter().filter_map(branches) {
        for (selector, inner) in branches {
            let (choices, before) = ([&outer[..], &[(argument, selector)]].concat(), all.len());
            add_choices(inner, &choices, all);
            if all.len() == before {
                all.push(choices);
            }
        }
    }
}

fn text(elements: &[Element], choices: &Choices<'_>) -> String {
    let piece = |element| match (element, branches(element)) {
        (Element::Literal(literal), _) => literal.value.clone(),
        (_, Some((argument, branches))) => {
            let chosen = branches.iter().max_by_key(|&&(selector, _)| {
                (choices.contains(&(argument, selector)), selector == "other")
            });
            chosen.map(|(_, inner)| text(inner, choices)).unwrap_or_default()
        }
        _ => "…".to_owned(),
    };
    elements.iter().map(piece).collect()
}
