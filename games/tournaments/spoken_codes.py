"""Numeric join codes that can be read aloud. They are short, so wrong guesses are rate limited."""

import secrets
from datetime import timedelta
from typing import Any

from django.db import IntegrityError
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.matches import handovers, snapshots
from games.models import Match, Room
from games.tournaments.models import SpokenCode, Tournament
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import Refused

DIGITS = 8
# A room can last for years, long enough for someone to guess a code that never expired.
ROOM_CODE_LASTS = timedelta(hours=1)
# Limits on wrong codes. A browser's is low, so one child cannot use up a classroom's IP limit.
WRONG_IN_A_BROWSER = RateLimit("codes-browser", 10, 120)
WRONG_AT_AN_ADDRESS = (RateLimit("codes", 150, 600), RateLimit("codes-day", 600, 86400))

Place = Match | Room | Tournament


class NoSuchCode(Refused):
    reason = _("Nothing is open with this code. Check the digits, or ask for the code again.")


def code_of(place: Place) -> SpokenCode:
    """Return the place's join code, creating one on first use and when the last has expired."""
    owner = {f"{place._meta.model_name}_id": place.pk}
    expires_at = timezone.now() + ROOM_CODE_LASTS if isinstance(place, Room) else None
    while True:
        lowest = 10 ** (DIGITS - 1)  # Codes never start with 0, because people leave it out.
        digits = str(lowest + secrets.randbelow(9 * lowest))
        defaults = {"digits": digits, "expires_at": expires_at}
        try:
            code, _is_new = SpokenCode.objects.get_or_create(**owner, defaults=defaults)
        except IntegrityError:
            if not SpokenCode.objects.filter(digits=digits).exists():
                raise
        else:
            if not code.has_expired:
                return code
            code.delete()


def revoke(*, room: Room, **signal: Any) -> None:
    """On `link_revoked`, delete the room's numeric code, which would still let people in."""
    SpokenCode.objects.filter(room=room).delete()


def find(code: str, *, user: User | None, address: str, browser: str) -> Place:
    """Find the table, room or tournament for eight digits, or for the code from its URL.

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


def _linked(code: str) -> Place | None:
    """Look up a URL's code. Ignore a room's old code, as the redirect would reveal its new one."""
    return (
        Room.objects.filter(code=code, closed_at=None).first()
        or Match.objects.filter(code=code).first()
        or Tournament.objects.filter(code=code).first()
    )


def _spoken(digits: str, user: User | None) -> Place | None:
    codes = SpokenCode.objects.select_related("match", "room", "tournament")
    code = codes.filter(digits=digits, room__closed_at=None).first()
    if code is None or code.has_expired:
        return None
    if code.match is None or code.match.is_waiting:
        return code.match or code.room or code.tournament
    # After the deal, only seated players may use the code. But a guest who changes phone looks like
    # a stranger, so anyone may use it if the match lets guests ask for their seats back.
    table = snapshots.load(code.match)
    return code.match if (user and table.seat_of(user)) or handovers.claimable(table) else None
