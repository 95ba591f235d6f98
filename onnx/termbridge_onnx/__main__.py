"""The `termbridge-onnx` command."""

import argparse
import sys
from pathlib import Path


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="termbridge-onnx")
    commands = parser.add_subparsers(dest="command", required=True)
    source = "a sentence-transformers folder, or its name on Hugging Face"

    export = commands.add_parser("export", help="write a model folder for any encoder")
    export.add_argument("source", help=source)
    export.add_argument("out", type=Path, help="the model folder to write")

    parity = commands.add_parser("parity", help="compare termbridge's vectors with the original's")
    parity.add_argument("source", help=source)
    parity.add_argument("model", help="a termbridge preset or model folder")
    parity.add_argument("terms", type=Path, help="a file with one term a line")
    parity.add_argument("--precision", nargs="+", default=["fp32"], help="fp32, fp16 or int8")
    parity.add_argument("--termbridge", help="the command to run, if not $TERMBRIDGE")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    # PyTorch takes seconds to import, which --help should not wait for.
    from sentence_transformers import SentenceTransformer

    from .export import export
    from .parity import cosines, termbridge_vectors

    try:
        encoder = SentenceTransformer(arguments.source, device="cpu")
        if arguments.command == "export":
            export(encoder, arguments.out)
            print(arguments.out)
            return
        terms = [term for term in arguments.terms.read_text(encoding="utf-8").split("\n") if term]
        expected = encoder.encode(terms)
        print(f"Cosine with sentence-transformers on {len(terms)} terms: mean, least")
        for precision in arguments.precision:
            found = termbridge_vectors(arguments.termbridge, arguments.model, precision, terms)
            agreement = cosines(expected, found)
            print(f"{precision}  {agreement.mean():.6f}  {agreement.min():.6f}")
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
