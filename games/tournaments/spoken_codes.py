"""Numeric join codes that can be read aloud. They are short, so wrong guesses are rate limited."""

import secrets

from django.db import IntegrityError
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.matches import handovers, snapshots
from games.models import Match
from games.tournaments.models import SpokenCode, Tournament
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import Refused

DIGITS = 8
# Limits on wrong codes. A browser's is low, so one child cannot use up a classroom's IP limit.
WRONG_IN_A_BROWSER = RateLimit("codes-browser", 10, 120)
WRONG_AT_AN_ADDRESS = (RateLimit("codes", 150, 600), RateLimit("codes-day", 600, 86400))


class NoSuchCode(Refused):
    reason = _("Nothing is open with this code. Check the digits, or ask for the code again.")


def code_of(place: Match | Tournament) -> SpokenCode:
    """Return the join code of a match or tournament, creating the code on first use."""
    owner = {"match_id" if isinstance(place, Match) else "tournament_id": place.pk}
    while True:
        lowest = 10 ** (DIGITS - 1)  # Codes never start with 0, because people leave it out.
        digits = str(lowest + secrets.randbelow(9 * lowest))
        try:
            return SpokenCode.objects.get_or_create(**owner, defaults={"digits": digits})[0]
        except IntegrityError:
            if not SpokenCode.objects.filter(digits=digits).exists():
                raise


def find(code: str, *, user: User | None, address: str, browser: str) -> Match | Tournament:
    """Find the table or tournament for eight digits, or for the code from its URL.

    Raises NoSuchCode, or TooFast after many wrong guesses.
    """
    limits = [(WRONG_IN_A_BROWSER, browser), *((limit, address) for limit in WRONG_AT_AN_ADDRESS)]
    for limit, who in limits:
        if limit.reached(who):
            limit.hit(who)
    if place := _spoken(code, user) if len(code) == DIGITS else _linked(code):
        return place
    for limit, who in limits:
        limit.increment(who)
    raise NoSuchCode


def _linked(code: str) -> Match | Tournament | None:
    return Match.objects.filter(code=code).first() or Tournament.objects.filter(code=code).first()


def _spoken(digits: str, user: User | None) -> Match | Tournament | None:
    code = SpokenCode.objects.select_related("match", "tournament").filter(digits=digits).first()
    if code is None:
        return None
    if code.match is None or code.match.is_waiting:
        return code.match or code.tournament
    # After the deal, the code is for the table's players. A guest on another phone could be anyone.
    table = snapshots.load(code.match)
    return code.match if (user and table.seat_of(user)) or handovers.claimable(table) else None
