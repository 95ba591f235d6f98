//! `termbridge lookup`.

use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;
use termbridge::{Answer, Closeness, Explanation, Forbidden, Hit, Lang, Origin, Pair, Status};

use crate::Outcome;
use crate::inputs::TextArgs;
use crate::open::{PairArgs, probability};
use crate::output::{self, Format};

/// Bounds the memory that a long input takes, and lets its output start early.
const QUERIES_AT_ONCE: usize = 4096;

/// Translate terms: approved translations first, then suggestions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  termbridge lookup wind.tb --from en --to fr 'wind turbine blade' hub
  termbridge lookup wind.tb --from en --to fr --input queries.txt -k 3 --format jsonl")]
pub struct Args {
    #[command(flatten)]
    pair: PairArgs,
    /// The terms to look up
    #[arg(value_name = "TERM", required_unless_present = "input")]
    terms: Vec<String>,
    /// A file of terms, one a line; - is standard input
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    #[command(flatten)]
    text: TextArgs,
    /// The most hits for each term
    #[arg(short, value_name = "N", default_value_t = 10)]
    k: usize,
    /// Leave out the hits that are less sure than this
    #[arg(long, value_name = "P", value_parser = probability)]
    min_confidence: Option<f32>,
    /// Keep the hits whose concept is in this subject field
    #[arg(long, value_name = "NAME")]
    subject: Option<String>,
    /// Say why each suggestion was made
    #[arg(long)]
    explain: bool,
    /// How to print the hits
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args, offline: bool) -> Outcome {
    let pair = args.pair.open(offline)?.limit(args.k).explain(args.explain);
    let pair = args.min_confidence.into_iter().fold(pair, Pair::min_confidence);
    let pair = args.subject.iter().try_fold(pair, |pair, subject| pair.subject(subject))?;
    let mut queries = args.terms;
    if let Some(path) = &args.input {
        queries.extend(args.text.input(path).queries()?);
    }
    let mut out = output::stdout();
    for queries in queries.chunks(QUERIES_AT_ONCE) {
        for (query, answer) in queries.iter().zip(pair.lookup_batch(queries)?) {
            match args.format {
                Format::Table => write_table(&mut out, &pair, query, &answer)?,
                Format::Tsv => write_tsv(&mut out, query, &answer)?,
                Format::Jsonl => output::write_json(&mut out, &JsonAnswer::new(query, &answer))?,
            }
        }
    }
    Ok(out.flush()?)
}

fn origin(hit: &Hit) -> &'static str {
    if hit.origin() == Origin::Approved { "approved" } else { "suggested" }
}

fn notice(forbidden: &Forbidden) -> String {
    let advice = forbidden.preferred().map_or(String::new(), |term| format!("; use \"{term}\""));
    output::one_line(&format!("\"{}\" is forbidden{advice}", forbidden.term()))
}

pub fn write_table(
    out: &mut impl Write,
    pair: &Pair,
    query: &str,
    answer: &Answer,
) -> io::Result<()> {
    writeln!(out, "{}", output::one_line(query))?;
    for forbidden in answer.forbidden() {
        writeln!(out, "  {}", notice(forbidden))?;
    }
    let row = |(rank, hit): (usize, &Hit)| {
        let inexact = hit.matched().filter(|&(_, closeness)| closeness > Closeness::Exact);
        let definition = hit.concept().and_then(|concept| concept.definition(hit.lang()));
        vec![
            format!("{rank:>3}"),
            hit.term().to_owned(),
            if hit.lang() == pair.target() { String::new() } else { hit.lang().to_string() },
            format!("{:.2}", hit.confidence()),
            origin(hit).to_owned()
                + &inexact.map_or(String::new(), |(term, _)| format!(", inexact: \"{term}\"")),
            hit.status().map_or(String::new(), |status| status.to_string()),
            definition.unwrap_or_default().to_owned(),
        ]
    };
    match answer.is_empty() {
        true => writeln!(out, "  no translation")?,
        false => output::write_table(out, &[], &(1..).zip(answer).map(row).collect::<Vec<_>>())?,
    }
    for hit in answer {
        if let Some(explanation) = hit.explanation() {
            writeln!(out, "\n  why {}:", output::one_line(hit.term()))?;
            for line in reasons(explanation) {
                writeln!(out, "    {}", output::one_line(&line))?;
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
    lines.extend(explanation.claimed_by.iter().map(|rival| format!("also claimed by {rival}")));
    lines
}

fn write_tsv(out: &mut impl Write, query: &str, answer: &Answer) -> io::Result<()> {
    answer.forbidden().iter().for_each(|forbidden| eprintln!("note: {}", notice(forbidden)));
    for hit in answer {
        let (score, confidence) =
            (format!("{:.4}", hit.score()), format!("{:.4}", hit.confidence()));
        let inexact = hit
            .matched()
            .filter(|&(_, closeness)| closeness > Closeness::Exact)
            .map_or("", |(term, _)| term);
        let why = hit.explanation().map(|explanation| reasons(explanation).join("; "));
        let mut cells =
            vec![query, hit.term(), &confidence, &score, origin(hit), hit.lang().as_str(), inexact];
        cells.extend(why.as_deref());
        output::write_tsv(out, &cells)?;
    }
    Ok(())
}

#[derive(Serialize)]
struct JsonAnswer<'a> {
    query: &'a str,
    hits: Vec<JsonHit<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    forbidden: &'a [Forbidden],
}

#[derive(Serialize)]
struct JsonHit<'a> {
    term: &'a str,
    score: f32,
    confidence: f32,
    origin: Origin,
    lang: &'a Lang,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
    #[serde(flatten)]
    matched: Option<JsonMatch<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    concept: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    definition: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<&'a Explanation>,
}

#[derive(Serialize)]
struct JsonMatch<'a> {
    matched: &'a str,
    closeness: Closeness,
    inexact: bool,
}

impl<'a> JsonAnswer<'a> {
    fn new(query: &'a str, answer: &'a Answer) -> JsonAnswer<'a> {
        let hit = |hit: &'a Hit| JsonHit {
            term: hit.term(),
            score: hit.score(),
            confidence: hit.confidence(),
            origin: hit.origin(),
            lang: hit.lang(),
            status: hit.status(),
            matched: hit.matched().map(|(matched, closeness)| JsonMatch {
                matched,
                closeness,
                inexact: closeness > Closeness::Exact,
            }),
            concept: hit.concept().and_then(|concept| concept.id()),
            definition: hit.concept().and_then(|concept| concept.definition(hit.lang())),
            explanation: hit.explanation(),
        };
        JsonAnswer { query, hits: answer.iter().map(hit).collect(), forbidden: answer.forbidden() }
    }
}
