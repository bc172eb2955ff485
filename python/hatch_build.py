"""Puts the salient program into the wheel, and tags the wheel for the system that the program runs on.

The program is built from the Go source around this folder, for the system that GOOS and GOARCH name, by default this
one. If SALIENT_RELEASE names an unpacked release archive for that system, the program and the licences come from there.
"""

import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The program is static, so one wheel serves glibc and musl. Go 1.26 needs macOS 12.
PLATFORMS = {
    ("linux", "amd64"): "manylinux2014_x86_64.manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    ("linux", "arm64"): "manylinux2014_aarch64.manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    ("darwin", "amd64"): "macosx_12_0_x86_64",
    ("darwin", "arm64"): "macosx_12_0_arm64",
    ("windows", "amd64"): "win_amd64",
    ("windows", "arm64"): "win_arm64",
}


class ProgramHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        repository = Path(self.root).parent
        if not (repository / "go.mod").exists():
            raise RuntimeError("the Go source is not here; build the wheel in a clone, with: pip wheel ./python")
        if not shutil.which("go"):
            raise RuntimeError("building Salient needs Go, from https://go.dev/dl; a wheel of a release needs none")
        system, processor = go(repository, "env", "GOOS", "GOARCH").split()
        own_platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["tag"] = "py3-none-" + PLATFORMS.get((system, processor), own_platform)
        build_data["pure_python"] = False

        self.scratch = tempfile.TemporaryDirectory()
        name = "salient.exe" if system == "windows" else "salient"
        if version == "editable":
            build(repository, Path(self.root, "src", "salient", "bin", name))
            return
        if release := os.environ.get("SALIENT_RELEASE"):
            program = Path(release, name)
            notices = [Path(release, notice) for notice in ("LICENSE", "NOTICE.md", "licenses")]
        else:
            program = Path(self.scratch.name, name)
            notices = [repository / "LICENSE", repository / "NOTICE.md"]
            build(repository, program)
        for path in [program, *notices]:
            build_data["force_include"][str(path)] = f"salient/bin/{path.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()


def build(repository: Path, program: Path) -> None:
    go(repository, "build", "-trimpath", "-ldflags=-s", "-o", str(program), "./cmd/salient")


def go(folder: Path, *args: str) -> str:
    return subprocess.check_output(["go", *args], cwd=folder, env={**os.environ, "CGO_ENABLED": "0"}, text=True)
