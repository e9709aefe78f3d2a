"""What `make run` says before it installs. `make wheels` checks the pins themselves."""

import platform
import re
from importlib.metadata import metadata

import pytest

from tools import platforms


@pytest.fixture
def verdict_on(monkeypatch, capsys):
    def verdict(python="3.12", system="Linux", machine="x86_64", libc=("glibc", "2.36"), mac=""):
        facts = {
            "python_version_tuple": (*python.split("."), "0"),
            "system": system,
            "machine": machine,
            "libc_ver": libc,
            "mac_ver": (mac,),
        }
        for name, fact in facts.items():
            monkeypatch.setattr(platform, name, lambda fact=fact: fact)
        platforms.here()
        return capsys.readouterr().err

    return verdict


def test_the_pythons_reach_the_newest_that_django_supports():
    named = re.findall(r"Python :: 3\.(\d+)", " ".join(metadata("django").get_all("Classifier")))
    newest = max(map(int, named))
    assert list(platforms.PYTHONS) == [f"3.{minor}" for minor in range(11, newest + 1)]


@pytest.mark.parametrize("python", ["3.9", "3.10", "3.15"])
def test_another_python_is_refused_with_a_way_out(verdict_on, python):
    with pytest.raises(SystemExit, match=rf"this is CPython {python}\..*make run PYTHON="):
        verdict_on(python)


@pytest.mark.parametrize(
    ("facts", "warned"),
    [
        ({}, False),
        ({"machine": "aarch64", "libc": ("glibc", "2.28")}, False),
        ({"system": "Darwin", "machine": "arm64", "mac": "15.1"}, False),
        ({"system": "Darwin", "mac": "11.7.10"}, False),
        ({"system": "Darwin", "mac": "10.15.7"}, True),
        ({"machine": "armv7l"}, True),
        ({"libc": ("glibc", "2.17")}, True),
        ({"libc": ("", "")}, True),
    ],
)
def test_only_a_machine_without_wheels_is_warned_of_compilers(verdict_on, facts, warned):
    assert ("may need C and Rust" in verdict_on(**facts)) == warned
