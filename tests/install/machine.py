"""A clean Debian that boots its own systemd, in namespaces whose only network is loopback.

Nothing of the host is mounted in it. Its packages and wheels are fetched beforehand, and cached.
"""

import hashlib
import os
import shutil
import subprocess
import sys

import platformdirs
import psutil

from tests.daemons import eventually, program
from tests.servers import ROOT
from tools import bundle

SUITE = os.environ.get("SUITE", "bookworm")
PLATFORM = os.uname().machine + {"bookworm": "-3.11", "trixie": "-3.13"}[SUITE]
NAME = "khouki.example"
PACKAGES = (
    "python3-venv curl iproute2 openssl caddy postgresql redis-server"
    " pebble nginx-light certbot cron rsync openssh-server"
)
ENVIRONMENT = {
    "PATH": "/usr/local/bin:/usr/sbin:/usr/bin",
    "HOME": "/root",
    "LANG": "C.UTF-8",
    "DEBIAN_FRONTEND": "noninteractive",
    "PIP_FIND_LINKS": "/srv/wheels",  # Stands for PyPI.
    "PIP_NO_INDEX": "1",
}
NSPAWN = ["--quiet", "--register=no", "--keep-unit", "--link-journal=no"]


def on_host(*command):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, cwd=ROOT).stdout


def cached(name, inputs, make):
    """A folder that `make` fills once for these inputs."""
    digest = hashlib.sha256(inputs.encode()).hexdigest()[:8]
    folder = platformdirs.user_cache_path("khouki-tests", ensure_exists=True) / f"{name}-{digest}"
    if not folder.exists():
        shutil.rmtree(draft := folder.with_suffix(".draft"), ignore_errors=True)
        make(draft)
        draft.rename(folder)
    return folder


def bootstrap(root):
    mirror = on_host("apt-get", "indextargets", "--format=$(REPO_URI)", "Label: Debian").split()[0]
    essentials = "--include=systemd,systemd-sysv,dbus,adduser"
    on_host(program("debootstrap"), "--variant=minbase", essentials, SUITE, root, mirror)
    fetch = f"apt-get update && apt-get install -qqd --no-install-recommends {PACKAGES}"
    on_host(program("systemd-nspawn"), *NSPAWN, "--pipe", "-D", root, "sh", "-c", fetch)
    (root / "etc/apt/apt.conf.d/offline").write_text('Acquire::Retries "0";\n')
    (root / "etc/hosts").write_text(f"127.0.0.1 localhost {NAME} other.example\n")


def fetch_wheels(folder):
    bundle.gather_wheels(PLATFORM, folder)
    on_host(sys.executable, "-m", "pip", "download", "--quiet", f"--dest={folder}", "hatchling")
    next(folder.glob("khouki-*")).unlink()


class Machine:
    def __init__(self, root):
        self.root = root
        on_host("cp", "-a", cached(SUITE, PACKAGES, bootstrap), root)
        wheels = cached(PLATFORM, (ROOT / "constraints.txt").read_text(), fetch_wheels)
        shutil.copytree(wheels, root / "srv/wheels")
        self.check_out("root/khouki")
        boot = [program("systemd-nspawn"), *NSPAWN, "--boot", "--private-network", "-D", root]
        self.process = psutil.Popen(boot, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        self.pid = eventually(self._systemd, 60).pid
        eventually(lambda: self._run("systemctl is-active multi-user.target").returncode == 0, 120)

    def _systemd(self):
        return next((each for each in self.process.children() if each.name() == "systemd"), None)

    def _run(self, script):
        enter = [program("nsenter"), "--all", f"--target={self.pid}"]
        return subprocess.run(
            [*enter, "bash", "-ec", f"cd /root/khouki\n{script}"],
            env=ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )

    def run(self, script, *, fails=False):
        """Run as root, in the checkout. Return all that was printed."""
        done = self._run(script)
        print(f"# {script}\n{done.stdout}")
        assert bool(done.returncode) == fails, done.stdout
        return done.stdout.strip()

    def install(self, *packages):
        self.run(f"apt-get install -qq --no-install-recommends {' '.join(packages)} >/dev/null")

    def check_out(self, place):
        """Copy the working tree there."""
        for name in on_host("git", "ls-files", "-co", "--exclude-standard").splitlines():
            if not name.startswith("tests/") and (ROOT / name).is_file():
                (self.root / place / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, self.root / place / name)

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text, "utf-8")

    def remove(self):
        self.process.terminate()
        self.process.wait()
        shutil.rmtree(self.root)
