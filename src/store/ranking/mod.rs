//! The ranking file of a segment: its tables, and the sections that hold them.

mod sections;
mod tables;

pub(crate) use tables::{
    Adaptation, AdaptedLanguage, Competition, Hubness, Metric, PairRanking, PairStatistics,
    RankingTables, StoredAnswer, StoredAnswers, Synonyms, TermState, UnitEntry, UnitTable,
    WordState,
};
