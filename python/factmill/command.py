"""Runs the binary that the wheel holds."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

BINARY = Path(__file__).with_name("bin") / ("factmill.exe" if os.name == "nt" else "factmill")


class Error(Exception):
    """factmill failed. The message is its own."""


@contextlib.contextmanager
def output_of(args: Iterable[str], records: Iterable[object] = ()) -> Iterator[IO[bytes]]:
    """Run a command with records as its input, and give its output. Both are files, so neither side can wait on the other."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as written:
        given.writelines(json.dumps(record, default=str).encode() + b"\n" for record in records)
        given.seek(0)
        run = subprocess.run([BINARY, "--quiet", *args], stdin=given, stdout=written, stderr=subprocess.PIPE, check=False)
        message = run.stderr.decode(errors="replace").strip()
        if run.returncode:
            raise Error(message or f"factmill ended with status {run.returncode}")
        if message:
            warnings.warn(message, stacklevel=4)
        written.seek(0)
        yield written


def main() -> None:
    """Be the command itself, signals included where the system allows."""
    if os.name == "nt":
        sys.exit(subprocess.call([BINARY, *sys.argv[1:]]))
    os.execv(BINARY, ["factmill", *sys.argv[1:]])
