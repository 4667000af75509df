"""Runs one process, or one server with its requests, and says what it cost."""

import os
import platform
import re
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from http.client import HTTPConnection
from pathlib import Path

Command = Sequence[str | Path]
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
RSS_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Cost:
    cpu: float  # User and system seconds.
    wall: float
    peak_mb: float  # Resident, with the pages of mapped files.
    output: str = ""


def processor() -> str:
    info = Path("/proc/cpuinfo")
    fields = dict(re.findall(r"^(.+?)\s*: (.*)$", info.read_text(), re.MULTILINE)) if info.exists() else {}
    name = fields.get("model name") or platform.processor() or platform.machine()
    extensions = [flag for flag in ("avx2", "avx_vnni", "avx512_vnni") if flag in fields.get("flags", "").split()]
    return ", ".join([name, f"{os.cpu_count()} cores", *extensions])


def finish(process: subprocess.Popen[str], start: float) -> Cost:
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss * RSS_UNIT / 1e6)


def run(command: Command, env: Mapping[str, str] | None = None, keep_output: bool = False) -> Cost:
    stdout, start = subprocess.PIPE if keep_output else subprocess.DEVNULL, time.perf_counter()
    with subprocess.Popen(command, env={**os.environ, **(env or {})}, stdout=stdout, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        return replace(finish(process, start), output=output)


def median_run(command: Command, times: int, env: Mapping[str, str] | None = None) -> Cost:
    return sorted((run(command, env) for _ in range(times)), key=lambda cost: cost.wall)[times // 2]


def serve(command: Command, route: str, bodies: Iterable[bytes]) -> tuple[Cost, float]:
    """Post each body in turn over one connection. Return the server's cost, and the median seconds of a request."""
    start, times = time.perf_counter(), []
    env = {name: value for name, value in os.environ.items() if name != "FACTMILL_TOKEN"}
    with subprocess.Popen([*command, "--listen", "127.0.0.1:0"], env=env, stderr=subprocess.PIPE, text=True) as server:
        try:
            greeting = server.stderr.readline() if server.stderr else ""
            if not (address := re.search(r"http://(127\.0\.0\.1:\d+)", greeting)):
                raise RuntimeError(f"the server did not start: {greeting}")
            with closing(HTTPConnection(address[1])) as connection:
                for body in bodies:
                    sent = time.perf_counter()
                    connection.request("POST", route, body, {"Content-Type": "application/json"})
                    response = connection.getresponse()
                    reply = response.read()
                    if response.status != 200:
                        raise RuntimeError(f"{route}: {response.status} {reply.decode()}")
                    times.append(time.perf_counter() - sent)
        finally:
            os.kill(server.pid, signal.SIGTERM)
        return finish(server, start), statistics.median(times)
