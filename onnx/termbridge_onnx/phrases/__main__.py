"""The `termbridge-phrases` command: one subcommand for each step."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from .settings import KINDS, PHRASES, PRESETS, Recipe, Settings

VECTOR_EPOCHS = 20


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="termbridge-phrases")
    commands = parser.add_subparsers(dest="command", required=True)

    def step(name: str, purpose: str, languages: int | str | None) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=purpose, description=purpose)
        command.add_argument("work", type=Path, help="the folder that the steps share")
        command.add_argument("lang", nargs=languages, help="a language's code, such as en")
        return command

    prepare = step("prepare", "split, tokenise and lemmatise texts, and extract phrases", None)
    prepare.add_argument("texts", type=Path, help="a .txt file, or a folder of them")
    prepare.add_argument("--phrases", type=positive, default=PHRASES, help="the most to extract")

    seeds = step("seeds", "lemmatise a seed dictionary, into seeds.tsv", 2)
    seeds.add_argument("dictionary", type=Path)
    seeds.add_argument("--without", type=Path, nargs="+", default=[], help="reference lists")

    vectors = step("vectors", "make word vectors, into LANG.KIND.vec", "+")
    kinds = ["skip-gram", "ppmi", "fasttext", "stand-in"]
    vectors.add_argument("--kind", choices=kinds, default="skip-gram")

    train = step("train", "train a phrase encoder, or go on from its checkpoint", 2)
    train.add_argument("--vectors", type=Path, nargs=2, required=True, help="as `map` wrote them")
    train.add_argument("--encoder", choices=KINDS, default="tf-rnn")
    train.add_argument("--checkpoint", type=Path, help="default: WORK/ENCODER.pt")

    export = commands.add_parser("export", help="write a trained encoder as a model folder")
    export.add_argument("checkpoint", type=Path)
    export.add_argument("out", type=Path)
    export.add_argument("--skip-stop-words", action="store_true", help="leave them out at lookup")

    experiments = step("experiments", "run every step, and score the models", 2)
    experiments.add_argument("corpora", type=Path, help="with a folder for each language")
    experiments.add_argument("dictionary", type=Path)
    experiments.add_argument("--task", type=Path, help="a task folder; else samples are shown")
    experiments.add_argument("--mine", type=Path, help="a mining task's folder")
    experiments.add_argument("--baseline-epochs", type=int, help="0 leaves the four out")
    experiments.add_argument("--domain", choices=["skip-gram", "ppmi"], default=Recipe.domain)
    experiments.add_argument(
        "--min-frequency", type=positive, default=Recipe.min_frequency, help="of a seed's source"
    )
    experiments.add_argument(
        "--whole-dictionary", action="store_true", help="for phrases, keep their words as seeds"
    )
    experiments.add_argument(
        "--choose-on",
        nargs=2,
        metavar=("LANG", "DICTIONARY"),
        help="choose the settings with this target language, and score ADD and TF-RNN with them",
    )
    experiments.add_argument("--causes", action="store_true", help="vary one thing at a time")

    for command in (prepare, vectors, experiments):
        command.add_argument("--model", default="labse", help="the pretrained encoder")
    for command in (vectors, experiments):
        command.add_argument("--vector-epochs", type=positive, default=VECTOR_EPOCHS)
    for command in (train, experiments):
        command.add_argument("--preset", choices=PRESETS, default="paper")
        command.add_argument("--epochs", type=positive, help="instead of the preset's")
    args = parser.parse_args()
    if args.command == "experiments" and args.causes and not args.task:
        experiments.error("--causes needs --task")
    if args.command == "experiments" and args.choose_on and args.choose_on[0] in args.lang:
        experiments.error("--choose-on needs a third language")
    return args


def settings(args: argparse.Namespace) -> Settings:
    preset = PRESETS[args.preset]
    return replace(preset, epochs=args.epochs or preset.epochs)


def run_experiments(args: argparse.Namespace) -> None:
    from . import causes, choice, experiments

    recipe = Recipe(args.domain, min_frequency=args.min_frequency, stop_words=False)
    words = experiments.Bench(args.work, args.lang, args.model, args.vector_epochs, recipe)
    phrases = replace(words, seeds=experiments.WHOLE) if args.whole_dictionary else words
    lists = experiments.references(words, args.corpora)
    held_out = [*lists, args.task / "lookup-gold.tsv"] if args.task else []
    words.prepare([args.corpora / lang for lang in args.lang], args.dictionary, held_out)
    if args.choose_on:
        lang, dictionary = args.choose_on
        chosen = choice.choose(words, lang, args.corpora, Path(dictionary), settings(args))
        words = replace(words, recipe=chosen.words)
        phrases = replace(phrases, recipe=chosen.phrases)
        if args.task:
            choice.report(words, phrases, chosen.training, lists[1], args.task)
    else:
        experiments.run(phrases, args.corpora, settings(args), args.baseline_epochs, args.task)
    if args.mine:
        experiments.mining_table(words, args.dictionary, args.mine)
    if args.causes:
        causes.run(words, lists[1])


def run(args: argparse.Namespace) -> None:
    # PyTorch and gensim take seconds to import, which --help should not wait for.
    from . import embeddings, export, prepare, train

    match args.command:
        case "prepare":
            prepare.prepare(args.work, args.lang, args.texts, args.model, args.phrases)
        case "seeds":
            prepare.seeds(args.work, args.lang, args.dictionary, args.without)
        case "vectors":
            embeddings.make(args.kind, args.work, args.lang, args.model, args.vector_epochs)
        case "train":
            vectors = dict(zip(args.lang, args.vectors, strict=True))
            checkpoint = args.checkpoint or args.work / f"{args.encoder}.pt"
            train.train(args.work, vectors, args.encoder, checkpoint, settings(args))
        case "export":
            export.export(args.checkpoint, args.out, args.skip_stop_words)
        case "experiments":
            run_experiments(args)


def main() -> None:
    try:
        run(parse_arguments())
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
