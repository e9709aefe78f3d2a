"""Usage: python -m tools.bundle PLATFORM FOLDER

Makes one archive from which `deploy/install` runs without PyPI. PLATFORM is the server's processor
and Python, such as x86_64-3.11 for Debian 12, or aarch64-3.13 for Debian 13 on ARM.
"""

import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from tools import platforms
from tools.platforms import ROOT

TARGETS = {
    f"{machine}-{python}": (machine, python, target)
    for (system, machine), target in platforms.MACHINES.items()
    for python in platforms.PYTHONS
    if system == "glibc"
}


def bundle(platform: str, folder: Path) -> str:
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    name = f"khouki-{version}-{platform}"
    with tempfile.TemporaryDirectory() as temporary:
        top = Path(temporary, name)
        gather_wheels(platform, top / "wheels")
        for part in ("deploy", "docs"):
            shutil.copytree(ROOT / part, top / part)
        for part in ("CHANGELOG.md", "constraints.txt"):
            shutil.copy(ROOT / part, top)
        return shutil.make_archive(
            str(folder / name), "gztar", temporary, name, owner="root", group="root"
        )


def gather_wheels(platform: str, folder: Path) -> None:
    machine, python, target = TARGETS[platform]
    # pip would choose the dependencies for this machine, so uv chooses and pip only fetches.
    resolved = platforms.resolve(target, python, cluster=True)
    if resolved.returncode:
        sys.exit(resolved.stderr)
    pins = platforms.pins(resolved.stdout)
    unbuilt = {pin for pin in pins if pin.startswith(f"{platforms.PURE_PYTHON}==")}
    glibcs = ["2014", *(f"_2_{minor}" for minor in range(5, platforms.OLDEST["glibc"][1] + 1))]
    tags = [f"--platform=manylinux{glibc}_{machine}" for glibc in glibcs]
    pip("download", f"--dest={folder}", f"--python-version={python}", *tags, *(pins - unbuilt))
    pip("wheel", f"--wheel-dir={folder}", str(ROOT), *unbuilt)
    (folder / "PLATFORM").write_text(f"{platform}\n")


def pip(*arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "pip", *arguments, "--no-deps", "--quiet"], check=True)


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nThe platforms: {', '.join(TARGETS)}")
    print(bundle(sys.argv[1], Path(sys.argv[2])))
