from datetime import datetime
from fractions import Fraction
from typing import Any

from django import template
from django.template import Context

from accounts.models import User
from accounts.visitors import visitor
from games.models import Match, Room
from games.tournaments import selectors, spoken_codes
from games.tournaments.models import Entry, Table, Tournament
from games.tournaments.words import count_points, show_points
from khouki_site.common import dates
from khouki_site.common.addresses import absolute_url
from khouki_site.common.htmx import seconds_to_refresh
from khouki_site.common.persian import local_digits

register = template.Library()

ON_THE_HOME_PAGE, ON_A_PROFILE = 2, 5

register.filter("points", show_points)
register.filter(count_points)


@register.filter
def milliseconds(moment: datetime) -> str:
    return str(dates.milliseconds(moment))


@register.filter
def percent(share: Fraction) -> str:
    return local_digits(round(share * 100))


@register.simple_tag(takes_context=True)
def short_address(context: Context, path: str) -> str:
    """Return the absolute URL without its scheme or trailing slash, as a person would type it."""
    return absolute_url(context["request"], path).partition("://")[2].rstrip("/")


@register.simple_tag
def spoken_code(place: Match | Room) -> dict[str, Any]:
    code = spoken_codes.code_of(place)
    lasts = code.expires_at and seconds_to_refresh(code.expires_at)
    return {"digits": str(code), "pk": code.pk, "until": code.expires_at, "seconds_left": lasts}


@register.simple_tag(takes_context=True)
def coming_tournaments(context: Context) -> list[Tournament]:
    return list(selectors.coming(visitor(context["request"]))[:ON_THE_HOME_PAGE])


@register.simple_tag(takes_context=True)
def may_be_called(context: Context) -> bool:
    """Whether the visitor is in a tournament, so every page must listen for a round's start."""
    user = visitor(context["request"])
    return user is not None and Tournament.objects.unfinished().of(user).exists()


@register.simple_tag(takes_context=True)
def final_places(context: Context, player: User) -> list[Entry]:
    return list(selectors.placings_of(player, visitor(context["request"]))[:ON_A_PROFILE])


@register.simple_tag(takes_context=True)
def round_of(context: Context, match: Match) -> dict[str, Any]:
    """Return the match's round. A private tournament is hidden from anyone who is not in it."""
    table = Table.objects.select_related("tournament").get(match=match.pk)
    tournament, user = table.tournament, visitor(context["request"])
    is_own = user is not None and Tournament.objects.of(user).filter(pk=tournament.pk).exists()
    return {
        "number": table.round,
        "tournament": tournament if is_own or tournament.is_public else None,
        "leads_back": is_own and (match.is_playing or not tournament.is_finished),
    }
