"""HTML fragments for a tournament's live pages. Large ones are rendered once for all viewers."""

from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from django.urls import reverse
from django.utils import translation
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from accounts.models import User
from games.table import updates
from games.table.parts import render_compact
from games.tournaments import screen
from games.tournaments.overview import Overview, TableLine, overview_at
from games.tournaments.panel import Panel
from games.tournaments.words import count_points
from khouki_site.common import groups
from khouki_site.common.persian import local_digits

# An update must fit in one WebSocket message, so longer lists are cut and link to a full page.
PLAYERS_SHOWN, TABLES_SHOWN = 40, 27


class Page(NamedTuple):
    """Identifies a live page: a tournament's main page or its big screen, in one language."""

    code: str
    is_screen: bool
    language: str


class RoundShown(NamedTuple):
    number: int
    tables: list[TableLine]
    has_more: bool


class Rendering(NamedTuple):
    page: Page
    overview: Overview
    version: str
    shared: tuple[SafeString, ...]

    @property
    def group(self) -> str:
        return groups.of_tournament(self.overview.tournament.pk)

    def seen_by(self, user: User | None, language: str) -> tuple[SafeString, ...]:
        if self.page.is_screen:
            return updates.version_markers(user), *self.shared
        with translation.override(language):
            return updates.version_markers(user), _own_line(self.overview, user), *self.shared


def render(page: Page) -> Rendering:
    """Render the parts of the page that all viewers share. May raise Tournament.DoesNotExist."""
    overview = overview_at(page.code)
    if page.is_screen:
        version, html = screen.render(overview, page.language)
        return Rendering(page, overview, version, (html,))
    return Rendering(page, overview, overview.version, _shared(overview, page.language))


@lru_cache(maxsize=32)
def _shared(overview: Overview, language: str) -> tuple[SafeString, ...]:
    tournament = overview.tournament
    listed = overview.ready if tournament.is_open else overview.standings
    context = {
        "tournament": tournament,
        "overview": overview,
        "standings": overview.standings[:PLAYERS_SHOWN],
        "arrivals": overview.ready[:PLAYERS_SHOWN],
        "not_shown": max(len(listed) - PLAYERS_SHOWN, 0),
        "rounds": _rounds_shown(overview),
        "podium": screen.podium(overview.standings) if tournament.is_finished else [],
    }
    with translation.override(language):
        return tuple(
            render_compact(f"tournaments/{name}.html", context) for name in ("heading", "board")
        )


def _rounds_shown(overview: Overview) -> list[RoundShown]:
    """List the tables of the latest round, or of every round once the tournament has finished.

    If there are more than TABLES_SHOWN, tables whose match is over are left out first.
    """
    tournament, shown = overview.tournament, []
    numbers = [n for n in overview.rounds if tournament.is_finished or n == tournament.round]
    for number in numbers:
        tables = overview.rounds[number]
        kept = sorted(tables, key=attrgetter("is_over"))[: TABLES_SHOWN // len(numbers)]
        kept.sort(key=attrgetter("number"))
        shown.append(RoundShown(number, kept, len(tables) > len(kept)))
    return shown


def _own_line(overview: Overview, user: User | None) -> SafeString:
    """Render the viewer's rank, with their buttons' version marker and their table's URL."""
    panel, entry = Panel.of(overview, user), overview.entry_of(user)
    standing, words = overview.standing_of(entry) if entry else None, ""
    if standing and standing.rounds:
        words = _("You are number %(rank)s of %(count)s, with %(points)s") % {
            "rank": local_digits(standing.rank),
            "count": local_digits(len(overview.standings)),
            "points": count_points(standing.points),
        }
    return format_html(
        '<p id="own" class="own" data-stamp-own="{}" data-own-entry="{}" '
        'data-own-table="{}">{}</p>',
        panel.marker,
        entry.pk if entry else "",
        reverse("match", args=[panel.table_code]) if panel.table_code else "",
        words,
    )
