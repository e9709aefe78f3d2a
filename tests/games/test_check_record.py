import json
import os
import subprocess
import sys

import pytest

from tests.cases import ILLEGAL, LEGAL
from tests.servers import ROOT


@pytest.fixture
def check(tmp_path):
    def run(content, *flags):
        file = tmp_path / "record.json"
        if content is not None:
            file.write_text(content, "utf-8")
        environment = {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "khouki_site.settings",
            "DATABASE_URL": f"sqlite:///{tmp_path}/no/such/folder/db",
        }
        command = [sys.executable, "manage.py", "check_record", file, *flags]
        return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)

    return run


def test_it_prints_the_position_without_a_database(check):
    result = check(json.dumps(LEGAL[0]["record"]))
    assert (result.returncode, json.loads(result.stdout)) == (0, LEGAL[0]["position"])


def test_a_bad_record_gets_one_line_that_names_the_move(check):
    result = check(json.dumps(ILLEGAL[0]["record"]))
    [line] = result.stderr.splitlines()
    assert (result.returncode, result.stdout) == (1, "")
    assert f"move {ILLEGAL[0]['move']}: " in line


def test_a_missing_file_is_named(check):
    result = check(None)
    [line] = result.stderr.splitlines()
    assert result.returncode == 1
    assert "cannot read" in line


def test_each_line_gets_an_answer_and_a_bad_one_fails_the_run(check):
    records = [json.dumps(case["record"]) for case in LEGAL + ILLEGAL]
    result = check("\n\n".join([*records, "{nonsense"]), "--lines")
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.returncode == 1
    assert answers[: len(LEGAL)] == [case["position"] for case in LEGAL]
    assert [bad["move"] for bad in answers[len(LEGAL) :]] == [*(c["move"] for c in ILLEGAL), None]


@pytest.mark.parametrize("content", ["", "\ufeff\r\n \r\n"])
def test_a_file_without_records_says_so(check, content):
    result = check(content, "--lines")
    assert (result.returncode, result.stdout) == (0, "")
    assert "record.json holds no records" in result.stderr
