"""Every maximum that the docs state is met once."""

import re

import pytest
from django.db import connection

from tests.largest.scenes import SCENES
from tests.largest.site import Site
from tests.servers import ROOT

MOST_QUERIES = 500  # Stands in for CPU time, which the benchmark measures.
RATE_OR_DURATION = re.compile(r"\b(an?|in \d+) (s|second|minutes?|hour|day)\b|\blasts\b|\bwait\b")
# Maxima that need a raw connection or a request that no page sends: the docs' words, and the test.
MET_ELSEWHERE = [
    ("Requests, by address", "64 kB a body", "test_a_form_may_have_40_fields_and_64_kb"),
    ("Requests, by address", "40 fields; UTF-8", "test_a_form_may_have_40_fields_and_64_kb"),
    ("A request's headers", "16 kB; 256 characters", "test_headers_are_taken_up_to_their_limits"),
    ("A request's headers", "100 backslashes", "test_headers_are_taken_up_to_their_limits"),
    ("A request's pace", "within 30 s", "test_a_request_that_trickles_in_is_dropped"),
    ("A request's pace", "1 s more for each 2 kB", "test_a_slow_but_steady_upload"),
    ("A request's pace", "waits 60 s", "test_a_client_that_never_reads_is_dropped"),
    ("Typed text, before it is cleaned", "300 characters", "test_padding_does_not_make_a_text"),
    ("Ids and numbers", "Below 2⁶³", "test_an_id_that_no_database_could_hold_is_not_found"),
    ("Sockets", "400 messages or 1 MB behind", "test_a_client_that_stops_reading_is_dropped"),
    ("Sockets", "3,000 frames in 30 s", "test_a_socket_that_is_flooded_with_pings_is_dropped"),
    ("A record to open", "512 kB", "test_a_real_server_opens_the_longest_record"),
]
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
    rows = limits_in("limits.md") | limits_in("moderation.md")
    met = [(row, words) for maxima in SCENES.values() for row in maxima for words in maxima[row]]
    met += [(row, words) for row, words, _test in MET_ELSEWHERE]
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
    tests = "".join(file.read_text() for file in (ROOT / "tests").rglob("test_*.py"))
    assert [test for _row, _words, test in MET_ELSEWHERE if f"\ndef {test}" not in tests] == []


def limits_in(doc):
    section = (ROOT / "docs" / doc).read_text().split("\n## Limits\n")[1].split("\n## ")[0]
    return dict(re.findall(r"^\| (.+?) \| (.+) \|$", section, re.MULTILINE))
