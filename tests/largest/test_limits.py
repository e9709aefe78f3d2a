"""Every maximum that the docs state is met once."""

import re

import pytest
from django.db import connection

from tests.largest.scenes import SCENES
from tests.largest.site import Site
from tests.servers import ROOT

MOST_QUERIES = 500  # Stands in for CPU time, which the benchmark measures.
RATE_OR_DURATION = re.compile(r"\b(an?|in \d+) (s|second|minutes?|hour|day)\b|\blasts\b|\bwait\b")
# Maxima of the server itself, which need a raw connection: the docs' words, and the test's file.
MET_ON_A_SERVER = {
    "Requests, by address": ("64 kB a body", "khouki_site/operations/test_handler.py"),
    "Sockets": ("400 messages or 1 MB behind", "khouki_site/operations/test_outages.py"),
    "A record to open": ("512 kB", "games/replays/test_opening.py"),
}
RATES_IN_OTHER_WORDS = {"Invitations": "6 to one player", "Friends": "cannot be repeated for 30"}


class CountingSite(Site):
    def send(self, browser, method, path, body=""):
        queries = []

        def count(execute, sql, *arguments):
            queries.append(sql)
            return execute(sql, *arguments)

        with connection.execute_wrapper(count):
            response = super().send(browser, method, path, body)
        is_exempt = "password" in body or "download" in path
        assert len(queries) <= MOST_QUERIES or is_exempt, path
        return response


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("scene", SCENES)
def test_the_site_works_at_its_maxima(scene):
    scene(CountingSite())


def test_each_maximum_in_the_docs_has_a_scene():
    rows = limits_in("architecture.md") | limits_in("moderation.md")
    met = [(row, words) for maxima in SCENES.values() for row in maxima for words in maxima[row]]
    met += [(row, words) for row, (words, _file) in MET_ON_A_SERVER.items()]
    for row, words in [*met, *RATES_IN_OTHER_WORDS.items()]:
        assert words in rows[row], "The docs no longer say this. Change the scene with them."
        rows[row] = rows[row].replace(words, "", 1)

    unmet = [
        f"{row}: {clause}"
        for row, limits in rows.items()
        for clause in re.split(r"; |\. |, and ", limits)
        if re.search(r"\d", clause) and not RATE_OR_DURATION.search(clause)
    ]
    assert not unmet, "Meet each of these in scenes.py."
    assert all((ROOT / "tests" / file).exists() for _words, file in MET_ON_A_SERVER.values())


def limits_in(doc):
    section = (ROOT / "docs" / doc).read_text().split("\n## Limits\n")[1].split("\n## ")[0]
    return dict(re.findall(r"^\| (.+?) \| (.+) \|$", section, re.MULTILINE))
