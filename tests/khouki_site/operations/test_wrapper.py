"""deploy/khouki, run on a settings file of the test's own, with a `runuser` that prints them."""

import os
import subprocess
import sys

import pytest

from tests.servers import ROOT

SAMPLE = (ROOT / "deploy/khouki.env").read_text()


@pytest.fixture
def run(tmp_path):
    file, runuser = tmp_path / "khouki.env", tmp_path / "runuser"
    runuser.write_text('#!/bin/sh\nenv | grep ^KHOUKI_\necho "ARGUMENTS=$*"\n')
    runuser.chmod(0o700)
    script = (ROOT / "deploy/khouki").read_text().replace("/etc/khouki.env", str(file))

    def with_file(text, encoding="utf-8"):
        file.write_bytes(text.encode(encoding))
        done = subprocess.run(
            [sys.executable, "-c", script, "backup"],
            env={"PATH": f"{tmp_path}:{os.environ['PATH']}"},
            capture_output=True,
            text=True,
        )
        settings = dict(line.split("=", 1) for line in done.stdout.splitlines())
        assert (done.returncode == 0) == bool(settings)
        return settings, done.stderr

    return with_file


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("start", "equals"), [("", "="), ("\ufeff", " =\t")])
def test_the_settings_arrive_however_the_file_was_saved(run, ending, start, equals):
    settings, said = run(start + SAMPLE.replace("=", equals).replace("\n", ending))
    assert said == ""
    assert settings == {
        "KHOUKI_DATA_DIR": "/var/lib/khouki",
        "KHOUKI_PUBLIC_URL": "https://khouki.example",
        "ARGUMENTS": "-u khouki -- /opt/khouki/bin/khouki backup",
    }


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("postgres://u:p$w@h/db?a=1&b=2 ", "postgres://u:p$w@h/db?a=1&b=2"),
        ("two words", "two words"),
        ("`echo no` $(echo no)", "`echo no` $(echo no)"),
        (r"'a\b & $c' ", r"a\b & $c"),
        (r'"a \"b\" \n"', r'a "b" \n'),
        (r"a\ b", "a b"),
        ("خوکی", "خوکی"),
        ("", ""),
    ],
)
def test_a_value_means_what_it_means_to_systemd(run, written, value):
    assert run(f"; a comment\n  KHOUKI_X={written}")[0]["KHOUKI_X"] == value


@pytest.mark.parametrize("start", ["\ufeff", "export "])
def test_a_setting_that_systemd_would_skip_is_used_with_a_warning(run, start):
    settings, said = run(f"{start}KHOUKI_X=1\n")
    assert settings["KHOUKI_X"] == "1"
    assert "line 1: systemd skips KHOUKI_X" in said


@pytest.mark.parametrize("line", ["KHOUKI_X", "KHOUKI X=1", "KHOUKI_X='open", "KHOUKI_X=a\\"])
def test_a_line_that_is_no_setting_stops_the_command_and_is_named(run, line):
    settings, said = run(f"# Settings\r\n\r\n{line}\r\n")
    assert not settings
    assert "khouki.env, line 3: " in said


def test_a_file_in_utf_16_is_refused(run):
    settings, said = run(SAMPLE, "utf-16")
    assert not settings
    assert "UTF-8" in said
