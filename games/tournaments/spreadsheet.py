"""The results as a CSV file."""

import csv
from io import StringIO

from django.utils.translation import gettext as _

from games.tournaments.overview import Overview
from games.tournaments.words import plain_points
from khouki_site.common.persian import local_digits

BYTE_ORDER_MARK = "\ufeff"  # Without it, Excel does not read the file as UTF-8.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def results_csv(overview: Overview) -> str:
    """A row a player. A round's cell is empty if they had no seat in it, or are still playing."""
    won = {
        (seat.entry.pk, table.round): plain_points(seat.points)
        for tables in overview.rounds.values()
        for table in tables
        for seat in table.seats
        if table.is_over
    }
    text = StringIO()
    writer = csv.writer(text)
    writer.writerow(
        [_("Place"), _("Name"), _("Points"), _("Muddy pigs (%)"), _("Opponents' points")]
        + [_("Round %(number)s") % {"number": local_digits(number)} for number in overview.rounds]
    )
    for entry, standing in overview.standings:
        figures = (standing.points, standing.muddy_share * 100, standing.opponents_points)
        writer.writerow(
            [standing.rank, _as_text(entry.name), *map(plain_points, figures)]
            + [won.get((entry.pk, number), "") for number in overview.rounds]
        )
    return BYTE_ORDER_MARK + text.getvalue()


def _as_text(name: str) -> str:
    return f"'{name}" if name.startswith(FORMULA_STARTS) else name
