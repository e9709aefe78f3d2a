"""Where `make run` installs without a compiler.

`here` says whether this Python and this machine are among them. It runs before anything is
installed, and on any Python 3. `wheels` resolves the pins for every one of them, and needs uv.
"""

import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHONS = ("3.11", "3.12", "3.13", "3.14")  # Up to the newest that the pinned Django supports.
OLDEST = {"glibc": (2, 28), "macOS": (11, 0)}
# Each machine, with its name in uv.
MACHINES = {
    ("glibc", "x86_64"): "x86_64-manylinux_2_28",
    ("glibc", "aarch64"): "aarch64-manylinux_2_28",
    ("macOS", "x86_64"): "x86_64-apple-darwin",
    ("macOS", "arm64"): "aarch64-apple-darwin",
}
PURE_PYTHON = "http-ece"  # It has no wheel, but building it compiles nothing.


def here() -> None:
    python = ".".join(platform.python_version_tuple()[:2])
    if python not in PYTHONS or platform.python_implementation() != "CPython":
        sys.exit(
            f"Khouki needs Python {PYTHONS[0]} to {PYTHONS[-1]}, and this is "
            f"{platform.python_implementation()} {python}. Install one of those and name it, "
            f"as in: make run PYTHON=python{PYTHONS[-1]}"
        )
    if platform.system() == "Windows":
        sys.exit("Khouki's server does not run on Windows itself. Use WSL.")
    if not has_wheels():
        print(
            "Khouki installs without a compiler on 64-bit Linux with glibc {}.{} or later, and on "
            "macOS {}.{} or later. This machine is neither, so the next step may need C and Rust "
            "compilers and Python's headers.".format(*OLDEST["glibc"], *OLDEST["macOS"]),
            file=sys.stderr,
        )


def has_wheels() -> bool:
    is_mac = platform.system() == "Darwin"
    system, version = ("macOS", platform.mac_ver()[0]) if is_mac else platform.libc_ver()
    release = tuple(map(int, re.findall(r"\d+", version)))
    return (system, platform.machine()) in MACHINES and release >= OLDEST[system]


def wheels() -> None:
    failures = 0
    for (system, _machine), target in MACHINES.items():
        for python in PYTHONS:
            # The server of docs/deploy.md takes PostgreSQL's and Redis's clients too.
            fault = fault_in_pins(target, python, cluster=system == "glibc")
            print(f"{target}, Python {python}: {fault or 'ok'}")
            failures += bool(fault)
    sys.exit(bool(failures))


def resolve(target: str, python: str, *, cluster: bool) -> subprocess.CompletedProcess:
    uv = shutil.which("uv", path=Path(sys.executable).parent) or "uv"
    command = [uv, "pip", "compile", "pyproject.toml", "--constraint=constraints.txt", "--quiet"]
    command += ["--only-binary=:all:", f"--no-binary={PURE_PYTHON}", "--system-certs"]
    command += [f"--python={sys.executable}", f"--python-version={python}"]
    command += [f"--python-platform={target}", *(["--extra=cluster"] if cluster else [])]
    oldest_mac = {"MACOSX_DEPLOYMENT_TARGET": "{}.{}".format(*OLDEST["macOS"])}
    return subprocess.run(
        command, cwd=ROOT, env=os.environ | oldest_mac, capture_output=True, text=True, check=False
    )


def fault_in_pins(target: str, python: str, *, cluster: bool) -> str:
    result = resolve(target, python, cluster=cluster)
    if result.returncode:
        return result.stderr
    unpinned = pins(result.stdout) - pins((ROOT / "constraints.txt").read_text())
    return f"constraints.txt lacks {', '.join(sorted(unpinned))}" if unpinned else ""


def pins(text: str) -> set:
    found = re.findall(r"^([\w.-]+)==([\w.]+)", text, re.MULTILINE)
    return {f"{re.sub('[_.]', '-', name).lower()}=={version}" for name, version in found}


if __name__ == "__main__":
    jobs = {"here": here, "wheels": wheels}
    if len(sys.argv) != 2 or sys.argv[1] not in jobs:
        sys.exit(__doc__)
    jobs[sys.argv[1]]()
