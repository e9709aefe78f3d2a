"""Stored name keys and password hashes depend on the folds, which must stay as released."""

import json
from pathlib import Path

import pytest

from accounts.names import name_key
from khouki_site.common.persian import fold_password

RELEASED = json.loads((Path(__file__).parent / "1.0.0/folds.json").read_text("utf-8"))


@pytest.mark.parametrize("case", RELEASED)
def test_a_name_and_a_password_fold_as_they_did(case):
    assert name_key(case["typed"]) == case["name"]
    assert fold_password(case["typed"]) == case["password"]
