"""Runs the shell commands of the manual, a page at a time, in a folder with the sample files.

A block marked `sh` must succeed. In one marked `console`, commands follow a `$`, and must print
about what the page shows. A block marked `bash` needs what a test cannot have, and is not run.
"""

import re
import subprocess

import production
import pytest

PAGES = [production.ROOT / "README.md", *sorted((production.ROOT / "docs").glob("*.md"))]
# Installing is tried by .ci/try-release. The others are benchmarks, training, or need a GPU.
UNTESTABLE = re.compile(r"\b(pip|cargo|benches/|termbridge-(phrases|onnx)|cuda)|\.ci/")
END = "--- end of step ---"
# A server goes on in the background, until the next one takes its port. Findings are no failure.
PRELUDE = r"""
set -e
stop() { [ -z "$server" ] || { kill "$server"; wait "$server" || true; }; }
trap stop EXIT
termbridge() {
    case " $* " in
        " verify "*) command termbridge "$@" || [ $? = 3 ]; return ;;
        " serve "*" --listen "*) ;;
        " serve "*) set -- "$@" --listen 127.0.0.1:7700 ;;
        *" --serve "*) set -- "$@" 127.0.0.1:7700 ;;
        *) command termbridge "$@"; return ;;
    esac
    stop
    : > .server
    "$(type -P termbridge)" "$@" >> .server 2>&1 &
    server=$!
    until grep 'listening on' .server; do
        kill -0 $server || { cat .server; exit 1; }
        sleep .05
    done
}
termbridge demo --samples .
"""


def blocks(page):
    return re.findall(r"```(sh|console|bash)\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


def steps(page):
    """Each command or block of commands, with the lines that it is shown to print."""
    for kind, block in blocks(page):
        if kind == "sh":
            yield block, []
        elif kind == "console":
            for step in ("\n" + block.replace("\\\n", "")).split("\n$ ")[1:]:
                command, *shown = step.splitlines()
                yield command, [line for line in shown if words(line)]


def words(line):
    return re.findall(r"[^\W\d_]+", line)


def figures(line):
    """A date is no figure, and a page's is not today's."""
    return [float(word) for word in re.findall(r"(?<!\S)\d+(?:\.\d+)?(?=,?(?!\S))", line)]


def is_shown(printed, shown):
    """Processors differ a little in figures, and so in which row of a span comes first."""
    is_later_row = printed.startswith(" ") and words(printed) == words(shown)[1:]
    has_words = words(printed) == words(shown) or is_later_row
    return has_words and figures(printed) == pytest.approx(figures(shown), rel=0.1, abs=0.05)


@pytest.mark.parametrize("page", [page for page in PAGES if any(steps(page))], ids=lambda p: p.name)
def test_every_command_runs_and_prints_what_the_page_shows(page, tmp_path):
    script = f"\necho '{END}'\n".join([PRELUDE, *(command for command, _ in steps(page)), ""])
    script = re.sub(
        r"(127\.0\.0\.1|0\.0\.0\.0):7700", f"127.0.0.1:{production.free_port()}", script
    )
    done = subprocess.run(
        ["bash", "-c", script],
        cwd=tmp_path,
        env=production.environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    outputs = done.stdout.split(END)
    assert done.returncode == 0, outputs[-1]
    for (command, shown), printed in zip(steps(page), outputs[1:-1], strict=True):
        for line in shown:
            is_printed = any(is_shown(own, line) for own in printed.splitlines())
            assert is_printed, f"`{command}` does not print {line!r}, but:\n{printed}"


def test_only_installing_benchmarks_training_and_a_gpu_are_left_out():
    left_out = [block for page in PAGES for kind, block in blocks(page) if kind == "bash"]
    assert left_out and [block for block in left_out if not UNTESTABLE.search(block)] == []
