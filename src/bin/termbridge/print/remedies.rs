//! The flags and commands that carry out the library's advice.

use std::fmt::Display;

use termbridge::{Preset, Remedy};

/// Completes advice such as "name the file's encoding" with the flags or commands that carry it
/// out.
pub fn with_remedies(advice: &impl Display, remedies: &[Remedy]) -> String {
    match &remedies.iter().filter_map(means).collect::<Vec<_>>()[..] {
        [] => advice.to_string(),
        means => format!("{advice} with {}", means.join(" or ")),
    }
}

fn means(remedy: &Remedy) -> Option<String> {
    let command = |arguments: &str| format!("`termbridge {arguments}`");
    Some(match remedy {
        Remedy::Encoding => "--encoding, such as --encoding windows-1252".to_owned(),
        Remedy::Languages => "--languages en,fr".to_owned(),
        Remedy::Direction => "--from and --to".to_owned(),
        Remedy::Column { header, meaning } => {
            let quote = if header.chars().all(char::is_alphanumeric) { "" } else { "'" };
            format!("--column {quote}{header}={meaning}{quote}")
        }
        Remedy::Status(value) => format!("--status '{value}=admitted' or the like"),
        Remedy::NoHeader => "--no-header".to_owned(),
        Remedy::WholeCells => "--literal-pipes".to_owned(),
        Remedy::TermList => "--terms LANG=FILE".to_owned(),
        Remedy::Source => "--source".to_owned(),
        Remedy::Sync => "--sync".to_owned(),
        Remedy::Prefer => "--prefer stored or --prefer file".to_owned(),
        Remedy::Format => "--format".to_owned(),
        Remedy::Pairs => "--pairs".to_owned(),
        Remedy::Ranking => "--rank auto".to_owned(),
        Remedy::Model => "--model".to_owned(),
        Remedy::Cpu => "--device cpu".to_owned(),
        Remedy::Precision(precision) => format!("--precision {precision}"),
        Remedy::WordVectors => "--vectors en=en.vec".to_owned(),
        Remedy::Map => command("map"),
        Remedy::Build => command("build"),
        Remedy::Import => command("add"),
        Remedy::Replace => "--force".to_owned(),
        Remedy::Repair(index) => command(&format!("check --repair {}", index.display())),
        Remedy::Missing => command("align --missing"),
        Remedy::Fetch { model, cuda: false } => command(&format!("model fetch {model}")),
        Remedy::Fetch { model, cuda: true } => {
            command(&format!("model fetch {model} --device cuda"))
        }
        Remedy::Restore { model: Some(name), folder } if name.parse::<Preset>().is_ok() => {
            command(&format!("model fetch {name} --to {}", folder.display()))
        }
        Remedy::Restore { model: Some(_), .. } => command("model export"),
        Remedy::Restore { .. } => ["model fetch --to", "model export"].map(command).join(" or "),
        Remedy::Convert(folder) => command(&format!("model export {} OUT", folder.display())),
        Remedy::SourceFile => "--source-file".to_owned(),
        Remedy::Token => "--token-file".to_owned(),
        Remedy::Address => "--listen".to_owned(),
        Remedy::Analyser => "--analyser, such as --analyser lowercase,stop,stem".to_owned(),
        Remedy::UpdateOrReplace => "--update or --replace".to_owned(),
        Remedy::Authority => "--ca-file".to_owned(),
        _ => return None,
    })
}
