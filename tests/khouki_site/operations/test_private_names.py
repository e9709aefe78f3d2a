"""bounded_daphne.py uses private names of Twisted. An upgrade that drops one must fail here."""

import ast
import inspect
import re

import pytest
from twisted.internet.abstract import FileDescriptor
from twisted.web.http import HTTPChannel, Request

from tests.servers import ROOT

SOURCE = ROOT / "khouki_site/operations/bounded_daphne.py"
OWNERS = {
    "_dataBuffer": HTTPChannel,
    "_handlingRequest": HTTPChannel,
    "_path": HTTPChannel,
    "_respondToBadRequestAndDisconnect": HTTPChannel,
    "_parsePOSTFormSubmission": Request,
    "_tempDataLen": FileDescriptor,
}


@pytest.mark.parametrize("name", OWNERS)
def test_twisted_still_uses_the_name(name):
    assert re.search(rf"self\.{name}\b", inspect.getsource(OWNERS[name]))


def test_every_private_name_in_the_file_is_listed():
    source = SOURCE.read_text()
    used = {node.attr for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Attribute)}
    own = {
        "_body_size",
        "_deadline",
        "_frames",
        "_counting_until",
        *re.findall(r"def (\w+)", source),
    }
    assert {name for name in used - own if name.startswith("_")} == set(OWNERS)


def test_no_other_source_file_imports_twisted_or_autobahn():
    files = [
        file for top in ("accounts", "games", "khouki_site") for file in (ROOT / top).rglob("*.py")
    ]
    importing = re.compile(r"^\s*(from|import) (twisted|autobahn)", re.MULTILINE)
    assert [file for file in files if importing.search(file.read_text())] == [SOURCE]
