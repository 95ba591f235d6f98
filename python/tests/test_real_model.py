"""These fetch minilm once."""

import re
import shutil
import subprocess
import sys

import pytest


def python(code, folder):
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def folder(root, tmp_path):
    shutil.copytree(root / "examples", tmp_path / "examples")
    shutil.copytree(root / "index", tmp_path / "index")
    return tmp_path


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_documented_lines_run(root, folder, page):
    blocks = re.findall(r"```python\n(.*?)```", (root / page).read_text(encoding="utf-8"), re.S)
    assert re.search(r"^pale de rotor 1\.0 approved$", python("\n".join(blocks), folder), re.M)


def test_the_onnxruntime_wheel_is_used_and_a_forked_worker_encodes(folder):
    code = """
import multiprocessing, termbridge
with termbridge.Writer.create("wind.tb", "minilm") as writer:
    writer.import_terms("fr", "index/sample-fr.txt")
en_fr = termbridge.Index("wind.tb").pair("en", "fr")
en_fr.lookup_many(["steel tower"])

def first(query):
    return en_fr.lookup(query)[0].term, en_fr.lookup_many([query + "s"])[0][0].term

with multiprocessing.get_context("fork").Pool(1) as pool:
    print(*pool.apply_async(first, ["oil filter"]).get(120), sep="\\n")
print(*{line.split()[-1] for line in open("/proc/self/maps") if "libonnxruntime.so" in line})
"""
    one, many, library = python(code, folder).splitlines()
    assert one == many == "filtre à huile"
    assert "/onnxruntime/capi/" in library
