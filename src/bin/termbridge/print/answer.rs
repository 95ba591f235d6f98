//! The answer to a lookup, as a table or as tab-separated lines.

use std::io::{self, Write};

use termbridge::{Answer, Closeness, Explanation, Forbidden, Hit, Origin, Pair};

use super::cells::{self, one_line};

fn origin(hit: &Hit) -> &'static str {
    if hit.origin() == Origin::Approved { "approved" } else { "suggested" }
}

/// The stored term that led to the hit, unless that is exactly the query.
fn inexact(hit: &Hit) -> Option<&str> {
    hit.matched().filter(|&(_, closeness)| closeness > Closeness::Exact).map(|(term, _)| term)
}

fn notice(forbidden: &Forbidden) -> String {
    let advice = forbidden.preferred().map_or(String::new(), |term| format!("; use \"{term}\""));
    one_line(&format!("\"{}\" is forbidden{advice}", forbidden.term()))
}

pub fn write_table(out: &mut impl Write, pair: &Pair, answer: &Answer) -> io::Result<()> {
    writeln!(out, "{}", one_line(answer.query()))?;
    for forbidden in answer.forbidden() {
        writeln!(out, "  {}", notice(forbidden))?;
    }
    let row = |(rank, hit): (usize, &Hit)| {
        let inexact = inexact(hit).map_or(String::new(), |term| format!(", inexact: \"{term}\""));
        let definition = hit.concept().and_then(|concept| concept.definition(hit.lang()));
        vec![
            format!("{rank:>3}"),
            hit.term().to_owned(),
            if hit.lang() == pair.target() { String::new() } else { hit.lang().to_string() },
            format!("{:.2}", hit.confidence()),
            origin(hit).to_owned() + &inexact,
            hit.status().map_or(String::new(), |status| status.to_string()),
            definition.unwrap_or_default().to_owned(),
        ]
    };
    match answer.is_empty() {
        true => writeln!(out, "  no translation")?,
        false => cells::write_table(out, &[], &(1..).zip(answer).map(row).collect::<Vec<_>>())?,
    }
    for hit in answer {
        if let Some(explanation) = hit.explanation() {
            writeln!(out, "\n  why {}:", one_line(hit.term()))?;
            for line in reasons(explanation) {
                writeln!(out, "    {}", one_line(&line))?;
            }
        }
    }
    writeln!(out)
}

fn reasons(explanation: &Explanation) -> Vec<String> {
    let evidence = explanation.evidence.iter().filter(|reason| reason.effect.abs() >= 0.05);
    let mut lines: Vec<String> = evidence
        .map(|reason| format!("{:+.2}  {} ({:.2})", reason.effect, reason.name, reason.value))
        .collect();
    for word in &explanation.words {
        let teachers: Vec<String> = word.taught_by.iter().map(|pair| pair.join(" = ")).collect();
        let how = match teachers.is_empty() {
            true => "by spelling".to_owned(),
            false => format!("as in {}", teachers.join(", ")),
        };
        lines.push(format!("{} = {} ({:.2}), {how}", word.source, word.target, word.strength));
    }
    if let Some(term) = &explanation.competing_term {
        lines.push(format!("competing term: {term}"));
    }
    lines
}

pub fn write_tsv(out: &mut impl Write, answer: &Answer) -> io::Result<()> {
    answer.forbidden().iter().for_each(|forbidden| report!("note: {}", notice(forbidden)));
    for hit in answer {
        let [confidence, score] = [hit.confidence(), hit.score()].map(|x| format!("{x:.4}"));
        let (lang, inexact) = (hit.lang().as_str(), inexact(hit).unwrap_or_default());
        let why = hit.explanation().map(|explanation| reasons(explanation).join("; "));
        let mut row =
            vec![answer.query(), hit.term(), &confidence, &score, origin(hit), lang, inexact];
        if let Some(why) = &why {
            row.push(why);
        }
        cells::write_tsv(out, &row)?;
    }
    Ok(())
}
