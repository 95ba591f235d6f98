"""Runs schemathesis against a real, writable server and the specification that it gives.

Any text is a valid language tag or id in the specification, and gets a 404. So these are narrowed
to the index's own, with one that it lacks, or the requests would never reach the index.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path
from typing import Any

SAMPLES = Path(__file__).resolve().parent.parent / "index"
TOKEN = "open-sesame"
LANGUAGES = ["en", "fr", "de", "it"]
NARROWED = {"from": LANGUAGES, "to": LANGUAGES, "lang": LANGUAGES, "id": ["W001", "W002", "W999"]}
BODIES = {
    "LookupBatch",
    "NewDecision",
    "TextToSpot",
    "GivenTerm",
    "SegmentBatch",
    "DocumentToMatch",
    "DocumentsToRerank",
    "DocumentsToHighlight",
    "ChangedDocuments",
    "SureSuggestions",
    "TranslationToCheck",
}
# What no schema can say, such as that a term is not blank, is refused with a 400.
# A made-up If-Match is never a concept's version, and gets a 412.
CONFIGURATION = """
[checks.positive_data_acceptance]
expected-statuses = ["2xx", "400", "404", "409", "412"]
"""


def narrow(specification: Any) -> None:
    for item in specification["paths"].values():
        for operation in item.values():
            for parameter in operation.get("parameters", []):
                if parameter["name"] in NARROWED:
                    parameter["schema"]["enum"] = NARROWED[parameter["name"]]
    for name, schema in specification["components"]["schemas"].items():
        if name in BODIES:
            for key in NARROWED.keys() & schema["properties"].keys():
                schema["properties"][key]["enum"] = NARROWED[key]


def fuzz(folder: Path, url: str, specification: Any, *flags: str) -> int:
    (folder / "openapi.json").write_text(json.dumps(specification))
    command = [sys.executable, "-m", "schemathesis.cli", "run", "openapi.json", "--url", url]
    command += ["--header", f"Authorization: Bearer {TOKEN}", "--no-color", *flags]
    command += ["--request-timeout", "120", "--suppress-health-check", "too_slow"]
    return subprocess.run(command, cwd=folder).returncode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("termbridge", type=Path, help="the command")
    parser.add_argument("--model", default="none")
    parser.add_argument("--examples", default="25", help="for each operation")
    parser.add_argument("--seed", default="1")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, command = Path(name), arguments.termbridge.resolve()
        (folder / "token.txt").write_text(TOKEN)
        (folder / "schemathesis.toml").write_text(CONFIGURATION)
        build = [command, "build", "terms.tb", SAMPLES / "sample.csv", "--model", arguments.model]
        build += [f"--terms={lang}={SAMPLES}/sample-{lang}.txt" for lang in ("en", "fr")]
        subprocess.run([*build, "--pairs", "en-fr"], cwd=folder, check=True)
        serve = [command, "serve", "terms.tb", "--listen", "127.0.0.1:0", "--quiet", "--writable"]
        serve += ["--token-file", "token.txt"]
        with subprocess.Popen(serve, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                url = server.stdout.readline().split()[-1]
                with urllib.request.urlopen(f"{url}/openapi.json") as response:
                    specification = json.load(response)
                flags = ["--max-examples", arguments.examples, "--seed", arguments.seed]
                failed = fuzz(folder, url, specification, *flags)
                narrow(specification)
                # A value outside the narrowed lists is still valid to the server.
                failed |= fuzz(folder, url, specification, *flags, "--mode", "positive")
            finally:
                server.terminate()
        return failed | subprocess.run([command, "check", "terms.tb"], cwd=folder).returncode


if __name__ == "__main__":
    sys.exit(main())
