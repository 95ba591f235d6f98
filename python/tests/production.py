"""Runs the examples of docs/production.md, and nginx."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs/production.md").read_text(encoding="utf-8")


def blocks(kind):
    return re.findall(rf"```{kind}\n(.*?)```", PAGE, re.S)


def command():
    return Path(os.environ["TERMBRIDGE"]).resolve()


def environment(**variables):
    """The path leads to the command under test, and to the Python that has the tests' packages."""
    folders = [command().parent, Path(sys.executable).parent, os.environ["PATH"]]
    path = os.pathsep.join(map(str, folders))
    return {**os.environ, "PATH": path, "NO_PROXY": "127.0.0.1,localhost", **variables}


def run(arguments, folder, **variables):
    variables = environment(**variables)
    done = subprocess.run(arguments, cwd=folder, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def run_page(folder, wanted, **variables):
    """Runs the page's shell lines, and then those of its Python blocks that are `wanted`."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    run(["bash", "-ec", "\n".join(blocks("sh"))], folder)
    code = "\n".join(filter(wanted, blocks("python")))
    return run([sys.executable, "-c", code], folder, **variables)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def nginx(folder, server):
    """Runs one `server` block on a free port of loopback, which is yielded. Its certificate is for
    localhost, and is signed by `authority.pem`."""
    new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc"
    run(f"{new} -subj /CN=authority -keyout authority.key -out authority.pem".split(), folder)
    signed = "-CA authority.pem -CAkey authority.key -subj /CN=localhost"
    uses = "-addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE"
    run(f"{new} {signed} {uses} -keyout terms.key -out terms.pem".split(), folder)

    port = free_port()
    server = server.replace("listen 8443", f"listen 127.0.0.1:{port}")
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    alone = f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}"
    (folder / "nginx.conf").write_text(f"{alone} http {{ access_log off; {temporary} {server} }}")
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen([program, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            while not (folder / "nginx.pid").exists():
                assert process.poll() is None
                time.sleep(0.02)
            yield port
        finally:
            process.terminate()
