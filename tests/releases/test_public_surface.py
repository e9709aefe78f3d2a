"""Every route, command, flag and import that a release's docs show still exists."""

import json
import re
from importlib import import_module
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import call_command, get_commands, load_command_class
from django.urls import is_valid_path

SURFACES = sorted(Path(__file__).parent.glob("*/surface.json"))


@pytest.fixture(params=SURFACES, ids=lambda file: file.parent.name)
def surface(request):
    return json.loads(request.param.read_text("utf-8"))


def example_of(route):
    examples = {"int": "1", "day": "2027-01-01"}
    return re.sub(r"<(\w+).*?>", lambda part: examples.get(part[1], "abc"), route)


def test_each_release_lists_its_surface():
    releases = sorted(dump.parent for dump in Path(__file__).parent.glob("*/site.sql"))
    assert [file.parent for file in SURFACES] == releases


def test_every_released_route_resolves(surface):
    assert [route for route in surface["routes"] if not is_valid_path(example_of(route))] == []


def test_every_released_command_takes_its_flags(surface):
    for name, flags in surface["commands"].items():
        usage = load_command_class(get_commands()[name], name).create_parser("khouki", name)
        assert set(flags) <= set(re.findall(r"--[\w-]+", usage.format_help())), name


def test_every_released_name_can_be_imported(surface):
    for module, names in surface["exports"].items():
        assert [name for name in names if not hasattr(import_module(module), name)] == [], module


@pytest.mark.django_db
def test_the_models_need_no_new_migration():
    output = StringIO()
    call_command("makemigrations", dry_run=True, interactive=False, stdout=output)
    assert output.getvalue() == "No changes detected\n"
