"""pyproject.toml against the imports and the pins. A plain `pip install` reads nothing else."""

import ast
import sys
import tomllib
from datetime import datetime, timedelta
from importlib.metadata import packages_distributions
from importlib.resources import files
from zoneinfo import ZoneInfo

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from tests.servers import ROOT

pytestmark = pytest.mark.sqlite

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
FOR_THE_SITE = [*PROJECT["dependencies"], *EXTRAS["cluster"]]
PINS = [
    Requirement(line)
    for line in (ROOT / "constraints.txt").read_text().splitlines()
    if not line.startswith("#")
]
SOURCE = ("accounts", "games", "khouki_site")


def imports_in(node):
    """The top-level modules that this code imports when it runs."""
    if isinstance(node, ast.Import):
        yield from (alias.name.partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and not node.level:
        yield node.module.partition(".")[0]
    is_for_mypy = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for child in node.orelse if is_for_mypy else ast.iter_child_nodes(node):
        yield from imports_in(child)


def pins_of(requirement, platform):
    return [
        Version(next(iter(pin.specifier)).version)
        for pin in PINS
        if canonicalize_name(pin.name) == canonicalize_name(requirement.name)
        and applies(pin, platform)
    ]


def applies(requirement, platform):
    system, machine = platform
    environment = {"sys_platform": system, "platform_machine": machine}
    return requirement.marker is None or requirement.marker.evaluate(environment)


@pytest.mark.parametrize(
    ("folders", "requirements"),
    [(SOURCE, FOR_THE_SITE), (("tests", "tools"), [*FOR_THE_SITE, *EXTRAS["dev"]])],
    ids=["the site", "tests and tools"],
)
def test_every_imported_package_is_declared(folders, requirements):
    sources = [file for folder in folders for file in (ROOT / folder).rglob("*.py")]
    modules = {name for file in sources for name in imports_in(ast.parse(file.read_text("utf-8")))}
    modules -= {*sys.stdlib_module_names, *SOURCE, *folders}
    declared = {canonicalize_name(Requirement(line).name) for line in requirements}
    providers = packages_distributions()

    assert "django" in modules
    assert {
        module
        for module in modules
        if declared.isdisjoint(map(canonicalize_name, providers.get(module, ())))
    } == set()


@pytest.mark.parametrize("requirement", [Requirement(line) for line in FOR_THE_SITE], ids=str)
def test_a_requirement_admits_its_pins_and_nothing_older(requirement):
    platforms = [("linux", "x86_64"), ("darwin", "x86_64"), ("darwin", "arm64")]
    pins = [
        pin for one in platforms if applies(requirement, one) for pin in pins_of(requirement, one)
    ]
    floors = [Version(bound.version) for bound in requirement.specifier if bound.operator == ">="]

    assert floors == [min(pins)]
    assert all(pin in requirement.specifier for pin in pins)


def test_only_the_pinned_series_of_openskill_is_admitted():
    [openskill] = [one for one in map(Requirement, FOR_THE_SITE) if one.name == "openskill"]
    [pin] = pins_of(openskill, ("linux", "x86_64"))
    series = [minor for minor in range(20) if f"{pin.major}.{minor}.99" in openskill.specifier]
    assert series == [pin.minor]


def test_the_packaged_time_zones_give_tehran_no_summer_time():
    with files("tzdata.zoneinfo").joinpath("Asia", "Tehran").open("rb") as file:
        summer = datetime(2027, 7, 1, tzinfo=ZoneInfo.from_file(file))
    assert summer.utcoffset() == timedelta(hours=3, minutes=30)
