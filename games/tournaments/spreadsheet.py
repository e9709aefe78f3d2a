"""Exports a tournament's results as an Excel workbook or as CSV."""

import csv
from fractions import Fraction
from io import BytesIO, StringIO

from django.utils.translation import get_language_bidi
from django.utils.translation import gettext as _
from xlsxwriter import Workbook

from games.tournaments.overview import Overview
from games.tournaments.words import plain_points
from khouki_site.common.persian import local_digits

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
NAME_COLUMN, NAME_WIDTH, NUMBER_WIDTH = 1, 30, 16

Cell = str | int | Fraction | None


def results_xlsx(overview: Overview) -> bytes:
    """Build a workbook with typed cells, so that Excel keeps a name such as 007 or 3-12 as text."""
    file, headings = BytesIO(), _headings(overview)
    with Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        if get_language_bidi():
            sheet.right_to_left()
        sheet.freeze_panes(1, NAME_COLUMN + 1)
        sheet.set_column(0, len(headings) - 1, NUMBER_WIDTH)
        # The "@" (text) format stops Excel from converting a name when someone edits its cell.
        sheet.set_column(NAME_COLUMN, NAME_COLUMN, NAME_WIDTH, book.add_format({"num_format": "@"}))
        sheet.write_row(0, 0, headings, book.add_format({"bold": True}))
        for row, cells in enumerate(_rows(overview), start=1):
            for column, cell in enumerate(cells):
                if isinstance(cell, str):
                    sheet.write_string(row, column, cell)  # write() treats "=1+1" as a formula.
                elif cell is not None:
                    sheet.write_number(row, column, round(float(cell), 2))
    return file.getvalue()


def results_csv(overview: Overview) -> bytes:
    text = StringIO()
    writer = csv.writer(text)
    writer.writerow(_headings(overview))
    writer.writerows(map(_csv_cell, row) for row in _rows(overview))
    return text.getvalue().encode("utf-8-sig")  # Excel needs the byte-order mark to read UTF-8.


def _headings(overview: Overview) -> list[str]:
    rounds = [_("Round %(number)s") % {"number": local_digits(one)} for one in overview.rounds]
    return [
        _("Place"),
        _("Name"),
        _("Points"),
        _("Muddy pigs (%)"),
        _("Opponents' points"),
        *rounds,
    ]


def _rows(overview: Overview) -> list[list[Cell]]:
    """Return a row per player. A round's cell is None if they had no seat or are still playing."""
    won = {
        (seat.entry.pk, table.round): seat.points
        for tables in overview.rounds.values()
        for table in tables
        for seat in table.seats
        if table.is_over
    }
    return [
        [
            standing.rank,
            entry.name,
            standing.points,
            standing.muddy_share * 100,
            standing.opponents_points,
            *(won.get((entry.pk, number)) for number in overview.rounds),
        ]
        for entry, standing in overview.standings
    ]


def _csv_cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return f"'{cell}" if cell.startswith(FORMULA_STARTS) else cell
    return "" if cell is None else plain_points(Fraction(cell))
