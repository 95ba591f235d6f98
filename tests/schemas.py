"""Exports termbases to TBX 3, TBX 2 and TMX, and checks each export against its schema.

Each is checked with its reviews and without. With them, both TBX versions must also read back
whole. An index with decisions and awkward fields is always checked. The folder of schemas has
TBXcoreStructV03.rng, TBX-Basic_DCA.sch, TBXcoreStructV02.dtd and tmx14.dtd. It needs lxml and
elementpath.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import elementpath
from lxml import etree

SCHEMATRON = "{http://purl.oclc.org/dsdl/schematron}"
SHEET = """source,target,decision,correction,Comment
hub,moyeu,reject,,Too <wide>
hub,noyau,forbid,,
tower,tour,,mât,"Two
lines"
"""


def awkward_concepts() -> Iterator[dict[str, object]]:
    def field(name: str, value: str = "x", **rest: object) -> dict[str, object]:
        return {"name": name, "value": value, **rest}

    details = [field("source"), field("date", "May"), field("gender"), field("note", " y")]
    fields = [
        field("Domain", " wind\x01"),
        field("definition", details=details),
        field("context", lang="de"),
        field("", "no name"),
        field("note", 'termbridge {"id": 1}'),
        field("gloss", role="definition", element="b a d"),
        field("crossReference", target="H"),
        field("crossReference", target="nowhere"),
        field("externalCrossReference", target="a b%"),
        field("externalCrossReference"),
        field("transactionType", "origination", details=[field("date", "2026-02-30")]),
        field("responsibility"),
        field("partOfSpeech", "nom", details=details[:1]),
        field("status", "OFFICIAL"),
        field("id", "7", element="@"),
        field("pos", "noun"),
        field("DNT", "yes"),
    ]
    terms = [
        {"lang": "en", "text": "hub", "status": "deprecated", "fields": fields},
        {"lang": "en", "text": "two  spaces\tand\x02", "status": "forbidden"},
        {"lang": "fr", "text": "moyeu"},
    ]
    for source, name in [("a", "H"), ("b", "H"), ("a", "1"), ("a", "é x"), ("a", None)]:
        yield {"source": source, "id": name, "terms": terms, "fields": fields}
    yield {"candidate": {"lang": "fr", "text": "pale"}}


def basic_faults(document: etree._ElementTree, rules: etree._ElementTree) -> Iterator[str]:
    """The rules are XPath 2, which lxml's own Schematron does not run."""
    names = {ns.get("prefix"): ns.get("uri") for ns in rules.iter(f"{SCHEMATRON}ns")}
    root = elementpath.get_node_tree(document)
    parser = elementpath.XPath2Parser(names)
    for rule in rules.iter(f"{SCHEMATRON}rule"):
        found = list(
            parser.parse("//" + rule.get("context")).select(elementpath.XPathContext(root))
        )
        for claim in rule.iter(f"{SCHEMATRON}assert"):
            test = parser.parse(f"boolean({claim.get('test')})")
            if not all(test.evaluate(elementpath.XPathContext(root, item=own)) for own in found):
                yield str(claim.text)


def faults(program: str, schemas: Path, inputs: list[str], folder: Path) -> Iterator[str]:
    def run(*words: object) -> str:
        done = subprocess.run([program, *map(str, words)], capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)
        return done.stdout

    def records(index: Path) -> list[str]:
        lines = run("export", index, "-", "--format=jsonl", "--candidates").split("\n")
        return sorted(line for line in lines if not line.startswith(('{"history"', '{"origin"')))

    index, again, export = folder / "first.tb", folder / "again.tb", folder / "export"
    run("build", index, *inputs, "--model=none", "--no-adapt", "--force")
    formats = [
        ("tbx", etree.RelaxNG(file=str(schemas / "TBXcoreStructV03.rng"))),
        ("tbx2", etree.DTD(str(schemas / "TBXcoreStructV02.dtd"))),
        ("tmx", etree.DTD(str(schemas / "tmx14.dtd"))),
    ]
    for (form, schema), reviews in product(formats, [[], ["--reviews"]]):
        run("export", index, export, "--format", form, "--candidates", *reviews)
        document = etree.parse(export)
        if not schema.validate(document):
            yield f"{form}: {schema.error_log[0]}"
        if document.getroot().get("type") == "TBX-Basic":
            yield from basic_faults(document, etree.parse(schemas / "TBX-Basic_DCA.sch"))
        if form != "tmx" and reviews:
            run("build", again, export, "--model=none", "--no-adapt", "--force")
            for before, after in zip(records(index), records(again), strict=True):
                if before != after:
                    yield f"{form}: {before} reads back as {after}"
                    break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("schemas", type=Path)
    parser.add_argument("files", nargs="*", help="one that names no languages is read as en,fr")
    parser.add_argument("--termbridge", default="termbridge", help="the command to check")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        awkward, sheet = Path(scratch, "awkward.jsonl"), Path(scratch, "sheet.csv")
        awkward.write_text("\n".join(map(json.dumps, awkward_concepts())), encoding="utf-8")
        sheet.write_text(SHEET, encoding="utf-8")
        failed = False
        for files in [[str(awkward), str(sheet)], *([file] for file in args.files)]:
            inputs = [*files, "--languages=en,fr"]
            found = list(faults(args.termbridge, args.schemas, inputs, Path(scratch)))
            print(Path(files[0]).name, *found or ["valid"], sep=": ", flush=True)
            failed |= bool(found)
    sys.exit(failed)


if __name__ == "__main__":
    main()
