"""Builds the binary into the wheel. GOOS and GOARCH choose another platform."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The binary is static, so one Linux wheel serves both C libraries.
PLATFORMS = {
    ("linux", "amd64"): "manylinux2014_x86_64.musllinux_1_1_x86_64",
    ("linux", "arm64"): "manylinux2014_aarch64.musllinux_1_1_aarch64",
    ("darwin", "amd64"): "macosx_12_0_x86_64",
    ("darwin", "arm64"): "macosx_12_0_arm64",
    ("windows", "amd64"): "win_amd64",
    ("windows", "arm64"): "win_arm64",
}


class BinaryHook(BuildHookInterface):  # type: ignore[misc, type-arg, unused-ignore]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not shutil.which("go"):
            raise RuntimeError("building factmill needs Go on PATH; install Go, or install a wheel that was built elsewhere")
        checkout = Path(self.root).parent
        system, processor = subprocess.check_output(["go", "env", "GOOS", "GOARCH"], text=True).split()
        if (system, processor) not in PLATFORMS:
            raise RuntimeError(f"there is no wheel for {system}/{processor}; use the command itself")
        self.folder = tempfile.TemporaryDirectory()
        binary = Path(self.folder.name, "factmill.exe" if system == "windows" else "factmill")
        build = ["go", "build", "-ldflags=-s -w", "-o", str(binary), "./cmd/factmill"]
        subprocess.run(build, cwd=checkout, env=os.environ | {"CGO_ENABLED": "0"}, check=True)
        build_data["tag"], build_data["pure_python"] = f"py3-none-{PLATFORMS[system, processor]}", False
        build_data["force_include"][str(binary)] = f"factmill/bin/{binary.name}"
        for name in ("LICENSE", "NOTICE"):
            build_data["extra_metadata"][str(checkout / name)] = name

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
