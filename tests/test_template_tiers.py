"""Templates keep the rules that import-linter holds Python to, and use slots for the rest."""

import re
import tomllib

from django.template import engines
from django.urls import URLResolver, get_resolver

from games.slots import SLOTS
from tests.servers import ROOT

TEMPLATES = ROOT / "templates"
# Like urls.py, the site's frame belongs to the project, and may name any feature.
FRAME = {"", "includes", "admin"}
# Any template may link to these pages.
MAIN_PAGES = {
    "home",
    "rules",
    "path",
    "new_table",
    "match",
    "replay",
    "open_record",
    "player",
    "progress",
    "account",
    "name_and_face",
}

_contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]
_tiers, _features = (
    next(one for one in _contracts["contracts"] if one.get("id") == name)
    for name in ("tiers", "features")
)
TIER = {
    package: -depth for depth, tier in enumerate(_tiers["layers"]) for package in tier.split(" : ")
} | {"accounts": -10}
FEATURES = {module.removeprefix("games.") for module in _features["modules"]}
NEEDS = {tuple(re.findall(r"games\.(\w+)", edge)) for edge in _features["ignored_imports"]}


def package_of(module):
    return module.removeprefix("games.").partition(".")[0]


def folder_of(template):
    return template.partition("/")[0] if "/" in template else ""


def owners_of_routes(patterns, namespace=""):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            inner = f"{pattern.namespace}:" if pattern.namespace else namespace
            yield from owners_of_routes(pattern.url_patterns, inner)
        else:
            module = "moderation" if namespace == "admin:" else pattern.callback.__module__
            yield f"{namespace}{pattern.name}", package_of(module)


def named_in(source):
    """Each template, route and tag library that the source names, with its package."""
    routes = dict(owners_of_routes(get_resolver().url_patterns))
    libraries = engines["django"].engine.libraries
    for name in re.findall(r"""{% (?:include|extends) ["']([^"']+)""", source):
        yield name, folder_of(name)
    for name in set(re.findall(r"""{% url ["']([^"']+)""", source)) - MAIN_PAGES:
        yield name, routes[name]
    for name in " ".join(re.findall(r"{% load ([^%]+)", source)).split():
        yield name, package_of(libraries[name])


def may_name(owner, other):
    if owner in FRAME or owner == other or other not in TIER:
        return True
    if {owner, other} <= FEATURES:
        return (owner, other) in NEEDS
    return TIER[other] <= TIER[owner]


def sources():
    return {
        str(file.relative_to(TEMPLATES)): file.read_text() for file in TEMPLATES.rglob("*.html")
    }


def test_no_template_names_a_higher_tier_or_a_feature_that_it_does_not_need():
    assert [
        f"{template} names {name}"
        for template, source in sources().items()
        for name, package in named_in(source)
        if not may_name(folder_of(template), package)
    ] == []


def test_the_check_knows_an_include_a_link_and_a_library():
    source = """{% load friends %}{% include "review/verdict.html" %}{% url 'admin:index' %}"""
    assert [may_name("play", package) for _name, package in named_in(source)] == [False] * 3


def test_every_slot_is_offered_by_a_page_and_its_templates_exist():
    assert set(re.findall(r'{% slot "([^"]+)', "".join(sources().values()))) == set(SLOTS)
    for names in SLOTS.values():
        assert all(map(engines["django"].get_template, names))
