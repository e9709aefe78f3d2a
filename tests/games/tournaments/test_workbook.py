"""results.xlsx, read back by another library than the one that writes it."""

import csv
from io import BytesIO, StringIO

import pytest
from openpyxl import load_workbook

from accounts.models import User
from tests.games.tournaments.evenings import hurried, joined, opened, played, started
from tests.matches import as_user, in_english, people, person

pytestmark = pytest.mark.django_db

NAMES = ["007", "3-12", "۱۲۳", "1e5", "=1+1", "-2", "سارا"]


@pytest.fixture
def finished():
    """One of its players came too late for the first round."""
    *early, late = players = people(len(NAMES))
    for player, name in zip(players, NAMES, strict=True):
        User.objects.filter(pk=player.pk).update(username=name)
    tournament = played(started(opened(*early, size=3, rounds=2)))
    return played(hurried(joined(tournament, late)))


def sheet_of(tournament, browser):
    answer = browser.get(f"/t/{tournament.code}/results.xlsx")
    assert answer["Content-Type"].endswith("spreadsheetml.sheet")
    assert answer["Content-Disposition"].endswith('.xlsx"')
    return load_workbook(BytesIO(answer.content)).active


def test_names_are_text_and_the_figures_are_the_csv_files_as_numbers(finished, client):
    headings, *rows = sheet_of(finished, client).rows

    text = client.get(f"/t/{finished.code}/results.csv").content.decode("utf-8-sig")
    csv_headings, *csv_rows = csv.reader(StringIO(text))
    assert [cell.value for cell in headings] == csv_headings
    assert {(row[1].value, row[1].data_type) for row in rows} == {(name, "s") for name in NAMES}
    figures = [[cell.value for cell in (row[0], *row[2:])] for row in rows]
    assert figures == [[float(x) if x else None for x in (row[0], *row[2:])] for row in csv_rows]
    assert sum(row.count(None) for row in figures) == 1
    assert f"/t/{finished.code}/results.xlsx" in client.get(finished.get_absolute_url()).text


def test_the_sheet_runs_in_its_readers_direction_even_before_the_first_round():
    tournament = opened(person())
    persian, english = sheet_of(tournament, as_user(None)), sheet_of(tournament, in_english())

    assert (persian["B1"].value, persian.sheet_view.rightToLeft) == ("نام", True)
    assert (english["B1"].value, bool(english.sheet_view.rightToLeft)) == ("Name", False)
