from pathlib import Path

import engines
import pytest

import termbridge

ROOT = Path(__file__).resolve().parents[2]
GLOSSARY = """id,en,status:en,fr,definition
7,hub,,moyeu,It holds the blades.
7,boss,forbidden,,
8,wind turbine,,éolienne,
"""


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def path(tmp_path):
    """A glossary and two lists, which match by their spelling."""
    (tmp_path / "wind.csv").write_text(GLOSSARY, encoding="utf-8")
    with termbridge.Writer.create(tmp_path / "wind.tb", model="none") as writer:
        writer.import_file(tmp_path / "wind.csv")
        writer.add_terms("en", ["anemometer", "generator"])
        writer.add_terms("fr", (term for term in ["anémomètre", "générateur", "générer"]))
    return tmp_path / "wind.tb"


@pytest.fixture
def en_fr(path):
    return termbridge.Index(path).pair("en", "fr")


@pytest.fixture(scope="session")
def postgres():
    with engines.postgres_server():
        yield
