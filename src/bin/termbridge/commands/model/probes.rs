//! Phrases of several scripts and lengths, on which the precisions are compared.

pub(super) const PROBES: &[&str] = &[
    "rotor",
    "offshore wind farm",
    "reactive power compensation at the point of grid connection",
    "pale d'éolienne",
    "insuffisance cardiaque à fraction d'éjection préservée",
    "Grundwasserneubildung",
    "evaluación de impacto ambiental",
    "возобновляемый источник энергии",
    "βιοποικιλότητα",
    "تحلية مياه البحر",
    "जलवायु परिवर्तन",
    "风力发电机组",
    "再生可能エネルギー",
    "해상 풍력 발전",
    "ISO 14001",
    "CO₂",
];
