//! Reads and writes the ranking's tables under the section names of `index/FORMAT.md`.

use std::sync::Arc;

use super::tables::{
    Adaptation, AdaptedLanguage, Metric, PairRanking, RankingTables, StoredAnswers, Synonyms,
    UnitTable,
};
use crate::error::Result;
use crate::store::{Array, BlockFile, BlockWriter, Lists, Overlay};
use crate::term::Lang;

fn hubness_name(from: &Lang, to: &Lang) -> String {
    format!("{from}>{to}/hubness")
}

/// A pair's other sections have one name, whichever way it is read.
fn pair_name(a: &Lang, b: &Lang) -> String {
    format!("{}+{}", a.min(b), a.max(b))
}

impl RankingTables {
    /// `files` are the segments' ranking files, oldest first.
    pub fn open(files: &[Arc<BlockFile>], from: &Lang, to: &Lang) -> Result<RankingTables> {
        let pair = pair_name(from, to);
        let open = |at: usize| -> Result<Adaptation> {
            Ok(Adaptation {
                metric: Metric::open(&files[at], &format!("{pair}/metric"))?,
                source: AdaptedLanguage::open(&files[at..], &format!("{pair}/{from}"))?,
                target: AdaptedLanguage::open(&files[at..], &format!("{pair}/{to}"))?,
            })
        };
        let learned = files.iter().rposition(|file| file.has(&format!("{pair}/{from}/habits")));
        Ok(RankingTables {
            hubness: Overlay::open(files, &hubness_name(from, to))?,
            adaptation: learned.map(open).transpose()?,
        })
    }

    /// Whether the file has a pair's whole ranking, and no mere revision of an earlier one.
    pub fn is_whole_in(file: &BlockFile, pair @ [a, b]: &[Lang; 2]) -> bool {
        file.has(&hubness_name(a, b)) && !RankingTables::is_revised_in(file, pair)
    }

    pub fn is_revised_in(file: &BlockFile, [a, b]: &[Lang; 2]) -> bool {
        file.has(&format!("{}.ids", hubness_name(a, b)))
    }
}

impl PairRanking {
    /// Makes so many earlier revisions a part of this one.
    pub fn fold(&mut self, earlier: usize) -> Result<()> {
        self.hubness.iter_mut().try_for_each(|hubness| hubness.fold(earlier))?;
        let Some(Adaptation { source, target, .. }) = &mut self.adaptation else { return Ok(()) };
        for language in [source, target] {
            language.states.fold(earlier)?;
            language.competition.fold(earlier)?;
            language.answers.iter_mut().try_for_each(|answers| answers.rows.fold(earlier))?;
        }
        Ok(())
    }

    pub fn save(&self, out: &mut BlockWriter, [a, b]: &[Lang; 2]) -> Result<()> {
        self.hubness[0].save(out, &hubness_name(a, b))?;
        self.hubness[1].save(out, &hubness_name(b, a))?;
        let Some(Adaptation { metric, source, target }) = &self.adaptation else { return Ok(()) };
        let pair = pair_name(a, b);
        let languages = [(source, format!("{pair}/{a}")), (target, format!("{pair}/{b}"))];
        if !self.is_revision {
            metric.save(out, &format!("{pair}/metric"))?;
            for (language, name) in &languages {
                language.centre.save(out, &format!("{name}/centre"))?;
                language.units.save(out, &format!("{name}/vocabulary"))?;
                language.synonyms.save(out, &format!("{name}/synonyms"))?;
                out.section(format!("{name}/habits"), &[language.statistics])?;
                if let Some(overlap) = language.overlap {
                    out.section(format!("{name}/overlap"), &[overlap])?;
                }
                if let Some(states) = &language.words {
                    states.save(out, &format!("{name}/words"))?;
                }
            }
        }
        for (language, name) in &languages {
            language.states.save(out, &format!("{name}/notes"))?;
            language.competition.save(out, &format!("{name}/claims"))?;
            if let Some(StoredAnswers { weights, rows }) = &language.answers {
                out.section(format!("{name}/answers.weights"), &[*weights])?;
                rows.save(out, &format!("{name}/answers"))?;
            }
        }
        Ok(())
    }
}

impl AdaptedLanguage {
    /// The first file has every table, and later files revise the overlays.
    fn open(files: &[Arc<BlockFile>], name: &str) -> Result<AdaptedLanguage> {
        let overlap = Array::<f32>::open_optional(&files[0], &format!("{name}/overlap"))?;
        Ok(AdaptedLanguage {
            overlap: overlap.map(|overlap| overlap.get(0)).transpose()?,
            words: Array::open_optional(&files[0], &format!("{name}/words"))?,
            centre: Array::open(&files[0], &format!("{name}/centre"))?,
            units: UnitTable::open(&files[0], &format!("{name}/vocabulary"))?,
            synonyms: Synonyms::open(&files[0], &format!("{name}/synonyms"))?,
            statistics: Array::open(&files[0], &format!("{name}/habits"))?.get(0)?,
            states: Overlay::open(files, &format!("{name}/notes"))?,
            competition: Overlay::open(files, &format!("{name}/claims"))?,
            answers: StoredAnswers::open(files, &format!("{name}/answers"))?,
        })
    }
}

impl StoredAnswers {
    /// Returns `None` if a commit revised the pair and marked no answers, since the section is optional
    /// and a writer may not know it.
    fn open(files: &[Arc<BlockFile>], name: &str) -> Result<Option<StoredAnswers>> {
        if !files.iter().all(|file| file.has(name)) {
            return Ok(None);
        }
        let weights = Array::open(&files[0], &format!("{name}.weights"))?.get(0)?;
        Ok(Some(StoredAnswers { weights, rows: Overlay::open(files, name)? }))
    }
}

impl Metric {
    fn open(file: &Arc<BlockFile>, name: &str) -> Result<Metric> {
        Ok(Metric {
            rows: Array::open(file, &format!("{name}.rows"))?,
            scales: Array::open(file, &format!("{name}.scales"))?,
            diagonal: Array::open(file, &format!("{name}.diagonal"))?,
            ridge: Array::open(file, &format!("{name}.ridge"))?,
        })
    }

    fn save(&self, out: &mut BlockWriter, name: &str) -> Result<()> {
        self.rows.save(out, &format!("{name}.rows"))?;
        self.scales.save(out, &format!("{name}.scales"))?;
        self.diagonal.save(out, &format!("{name}.diagonal"))?;
        self.ridge.save(out, &format!("{name}.ridge"))
    }
}

impl Synonyms {
    fn open(file: &Arc<BlockFile>, name: &str) -> Result<Synonyms> {
        let Some(rows) = Array::open_optional(file, &format!("{name}.rows"))? else {
            return Ok(Synonyms::default());
        };
        let squared_lengths = Array::open(file, &format!("{name}.lengths"))?;
        Ok(Synonyms { sets: Lists::open(file, name)?, rows, squared_lengths })
    }

    fn save(&self, out: &mut BlockWriter, name: &str) -> Result<()> {
        if self.sets.len() == 0 {
            return Ok(());
        }
        self.sets.save(out, name)?;
        self.rows.save(out, &format!("{name}.rows"))?;
        self.squared_lengths.save(out, &format!("{name}.lengths"))
    }
}

impl UnitTable {
    fn open(file: &Arc<BlockFile>, name: &str) -> Result<UnitTable> {
        Ok(UnitTable {
            entries: Lists::open(file, &format!("{name}.entries"))?,
            examples: Array::open(file, &format!("{name}.examples"))?,
            pieces: Lists::open(file, &format!("{name}.pieces"))?,
        })
    }

    fn save(&self, out: &mut BlockWriter, name: &str) -> Result<()> {
        self.entries.save(out, &format!("{name}.entries"))?;
        self.examples.save(out, &format!("{name}.examples"))?;
        self.pieces.save(out, &format!("{name}.pieces"))
    }
}
