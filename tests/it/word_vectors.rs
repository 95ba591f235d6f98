//! Reading and mapping word vectors, and the model that sums them.

use termbridge::words::{MapMethod, Mapping, WordModel, WordVectors};
use termbridge::{Model, Writer};

use crate::support::samples::gzipped;
use crate::support::*;

const WORDS: usize = 400;
const WIDTH: usize = 16;

fn gaussian(rng: &mut fastrand::Rng, scale: f32) -> Vec<f32> {
    (0..WIDTH).map(|_| scale * ((0..12).map(|_| rng.f32()).sum::<f32>() - 6.0)).collect()
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

/// Clustered vectors for `e0`…, and the same for `f0`… after a rotation, noise and a shuffle. The
/// first `shared` words are spelt alike.
fn rotated(shared: usize) -> Scratch {
    let mut rng = fastrand::Rng::with_seed(3);
    let centres: Vec<Vec<f32>> = (0..12).map(|_| gaussian(&mut rng, 1.0)).collect();
    let mirrors: Vec<Vec<f32>> = (0..WIDTH).map(|_| gaussian(&mut rng, 1.0)).collect();
    let plus = |a: &[f32], scale: f32, b: &[f32]| {
        a.iter().zip(b).map(|(a, b)| a + scale * b).collect::<Vec<f32>>()
    };
    let mut files = [Vec::new(), Vec::new()];
    for word in 0..WORDS {
        let source = plus(&centres[word.isqrt() % 12], 0.6, &gaussian(&mut rng, 1.0));
        let turned = mirrors.iter().fold(source.clone(), |x, mirror| {
            plus(&x, -2.0 * dot(&x, mirror) / dot(mirror, mirror), mirror)
        });
        let target = plus(&turned, 0.05, &gaussian(&mut rng, 1.0));
        for (file, (letter, vector)) in
            files.iter_mut().zip([('e', source), (if word < shared { 'e' } else { 'f' }, target)])
        {
            file.push(format!(
                "{letter}{word}{}\n",
                vector.iter().map(|x| format!(" {x}")).collect::<String>()
            ));
        }
    }
    rng.shuffle(&mut files[1]);
    let scratch = Scratch::new();
    scratch.write("en.vec", files[0].concat());
    scratch.write("fr.vec", files[1].concat());
    scratch.write(
        "seeds.txt",
        (0..WORDS).step_by(4).map(|word| format!("e{word} f{word}\n")).collect::<String>(),
    );
    scratch
}

/// The words whose nearest neighbour, once mapped, is their translation.
fn recovered(scratch: &Scratch, flags: &str) -> usize {
    scratch.run(&format!("map en.vec fr.vec --out-source a.vec --out-target b.vec.gz {flags}"));
    let [source, target] =
        ["a.vec", "b.vec.gz"].map(|name| WordVectors::read(scratch.path(name)).unwrap());
    let is_right = |word: &&String| {
        let near = |other: &String| cosine(source.get(word).unwrap(), target.get(other).unwrap());
        target
            .words()
            .iter()
            .map(|other| (near(other), other))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap()
            .1[1..]
            == word[1..]
    };
    source.words().iter().filter(is_right).count()
}

#[test]
fn every_method_recovers_a_noisy_rotation_from_a_dictionary() {
    let scratch = rotated(0);
    for method in ["least-squares", "orthogonal", "multi-step"] {
        assert!(
            recovered(&scratch, &format!("--dictionary seeds.txt --method {method}")) >= 396,
            "{method}"
        );
    }
}

#[test]
fn self_learning_recovers_it_from_identical_words_or_from_nothing() {
    assert!(recovered(&rotated(25), "--identical") >= 396);
    assert!(recovered(&rotated(0), "--unsupervised") >= 396);
}

#[test]
fn the_usable_share_of_a_dictionary_is_reported_and_none_is_an_error() {
    let scratch = rotated(0);
    let map = "map en.vec fr.vec --out-source a.vec --out-target b.vec --dictionary";
    scratch.write("some.tsv", "en\tfr\r\ne1\tf1\r\n\r\nE2\tf2\r\ne3\tlost\r\nlost\tf4\r\n");
    let said = scratch.command(&format!("{map} some.tsv")).output().unwrap().stderr;
    assert_mentions(String::from_utf8(said).unwrap(), &["2 of 4 seed pairs (50.0%)"]);
    assert!(WordVectors::read(scratch.path("a.vec")).is_ok());
    scratch.write("none.tsv", "f1\te1\n");
    assert_mentions(scratch.refuse(&format!("{map} none.tsv")), &["none of the 1 seed pairs"]);

    let counts = scratch.write("counts.tsv", "e0\t50\ne4\t49\ne8\t70\n");
    let [mut source, mut target] =
        ["en.vec", "fr.vec"].map(|name| WordVectors::read(scratch.path(name)).unwrap());
    let mapping = Mapping::dictionary(scratch.path("seeds.txt"))
        .method(MapMethod::Orthogonal)
        .min_frequency(counts, 50);
    let report = mapping.apply(&mut source, &mut target).unwrap();
    assert_eq!((report.usable, report.used), (100, 2));
}

#[test]
fn a_word_may_hold_any_space_but_the_plain_one_and_a_ragged_row_is_named() {
    let scratch = Scratch::new();
    let rows = "a\u{a0}b 1 2 \r\n\u{3000} 3 4e0 \r\n7 5 6\r\n";
    for bytes in [rows.into(), format!("3 2\n{rows}").into(), gzipped(rows.as_bytes())] {
        let read = WordVectors::read(scratch.write("a.vec", bytes)).unwrap();
        assert_eq!(read.words(), ["a\u{a0}b", "\u{3000}", "7"]);
        assert_eq!(read.get("\u{3000}").unwrap(), [3.0, 4.0]);
    }
    for (text, expected) in [
        ("a 1 2\nb 3\n", "line 2: b has 1 numbers"),
        ("1 2\na 1 2 3\n", "line 2"),
        ("a 1 NaN\n", "line 1"),
        ("2 2\na 1 2\n", "says 2"),
        ("\n", "no vectors"),
    ] {
        assert_mentions(
            WordVectors::read(scratch.write("a.vec", text)).unwrap_err(),
            &["a.vec", expected],
        );
    }
    assert_mentions(
        WordVectors::read(scratch.write("a.bin", rows)).unwrap_err(),
        &["a.bin", "fastText"],
    );
}

#[test]
fn two_sets_are_concatenated_at_unit_length() {
    let scratch = Scratch::new();
    scratch.write("a.vec", "hub 3 4\nyaw 0 2\n");
    scratch.write("b.vec", "other 1 1 1\nhub 0 5 0\n");
    scratch.run("vectors a.vec b.vec --output c.vec");
    assert_eq!(
        std::fs::read_to_string(scratch.path("c.vec")).unwrap(),
        "2 5\nhub 0.6 0.8 0 1 0\nyaw 0 1 0 0 0\n"
    );
}

fn parts(scratch: &Scratch) -> WordModel {
    WordModel::new()
        .vectors("en", scratch.write("en.vec", "blade 2 0 0\ntip 0 1 0\nthe 0 0 1\n"))
        .lemmas("en", scratch.write("en.tsv", "blades\tblade\n"))
        .vectors("fr", scratch.write("fr.vec", "pale 1 0 0\nbout 0 1 0\nmoyeu 0 0 1\n"))
        .vectors("zh", scratch.write("zh.vec", "叶片 1 0 0\n叶 0 0 1\n尖 0 1 0\n"))
}

fn encode(model: &Model, lang: &str, phrase: &str) -> Option<Vec<f32>> {
    model.encoder().unwrap().encode(&lang.parse().unwrap(), &[phrase]).unwrap().remove(0)
}

#[test]
fn a_phrase_is_the_sum_of_its_known_words_or_of_their_translations() {
    let scratch = Scratch::new();
    let add = parts(&scratch).write(scratch.path("add")).unwrap();
    assert_eq!(encode(&add, "en-GB", "The Blades' zzz-tip").unwrap(), [1.0, 1.0, 1.0]);
    assert_eq!(encode(&add, "zh", "叶片尖").unwrap(), [1.0, 1.0, 0.0]);
    assert_eq!(encode(&add, "en", "zzz"), None);

    let dictionary = scratch.write("seeds.tsv", "tip\tmoyeu\nblade\tlost\n");
    let cmwep = parts(&scratch)
        .dictionary("en", "fr", dictionary)
        .skip_stop_words(true)
        .write(scratch.path("cmwep"))
        .unwrap();
    assert_eq!(encode(&cmwep, "en", "the blade tip").unwrap(), [1.0, 0.0, 1.0]);
    assert_ne!(add.encoder().unwrap().fingerprint(), cmwep.encoder().unwrap().fingerprint());
}

#[test]
fn an_index_finds_its_word_model_and_reports_a_phrase_with_no_known_word() {
    let scratch = Scratch::new();
    let mut writer =
        Writer::create(scratch.index(), parts(&scratch).write(scratch.path("add")).unwrap())
            .unwrap();
    writer.add_terms("fr", ["bout de pale", "moyeu", "nacelle"]).unwrap();
    assert_eq!(writer.commit().unwrap().unknown(), [term("fr", "nacelle")]);
    let output = scratch
        .run("lookup terms.tb --offline --from en --to fr blades-tip --rank cosine --format tsv");
    assert!(output.starts_with("blades-tip\tbout de pale\t"), "{output}");
    assert_mentions(
        scratch.refuse("lookup terms.tb --from de --to fr Nabe"),
        &["no words in de", "en, fr, zh"],
    );
}

#[test]
fn the_baseline_goes_by_context_where_the_dictionary_lacks_a_word() {
    let scratch = Scratch::new();
    scratch.write("en.txt", "blade bend wind\ntower stand ground\nblade speed\nwind ground\n");
    scratch.write("fr.txt", "pale plier vent\nmât tenir sol\nvitesse de pale\nvent sol\n");
    scratch.write("en.lemmas.tsv", "blades\tblade\n");
    scratch.write("fr.lemmas.tsv", "");
    scratch.write("seeds.tsv", "bend plier\nwind vent\nstand tenir\nground sol\nspeed vitesse\n");
    scratch.write("fr.list", "vitesse du mât\nvitesse de pale\nvitesse du vent\nmât\npale\n");
    scratch.write("gold.tsv", "blades speed\tvitesse de pale\nwind speed\tvitesse du vent\ntower\tmât\nground speed\tmât\n");
    let report = scratch.run("baseline . gold.tsv --from en --to fr --dictionary seeds.tsv --candidates fr.list --format tsv");
    assert!(report.starts_with("all\t4\t0.7500\t0.7500"), "{report}");
}
