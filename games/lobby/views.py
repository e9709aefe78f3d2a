"""Views for the home page, for playing a bot and for opening a public or a slow table."""

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.views.decorators.http import require_POST, require_safe

from accounts.visitors import user_or_new_guest, visitor
from games.bots import Level
from games.live.polling import poll_response
from games.lobby import forms, rematch
from games.lobby.broadcast import lobby
from games.lobby.own_matches import own_matches, slow_turns
from games.matches import tables
from games.models import CLOCKS, TimeControl
from games.models.seat import BOT_NAMES
from games.rules import SEAT_COUNTS
from games.table.forms import BotForm
from khouki_site.common.admission import polled
from khouki_site.common.forms import posted
from khouki_site.common.refusals import Refused

MOST_OFFERS = 3
BOT_COOKIE = "bot"


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    user = visitor(request)
    own = own_matches(user) if user else []
    context = {
        "live": lobby.rendering().seen_by(user, get_language()),
        "own_matches": own,
        "slow_turns": slow_turns(own),
        "room_games": [one for one in own if one.match.room_id and not one.have_left][:MOST_OFFERS],
        "rematches": rematch.offered_to(user).select_related("host")[:MOST_OFFERS] if user else (),
        "is_new": user is None or not user.seats.filter(match__move_count__gt=0).exists(),
        "sizes": SEAT_COUNTS,
        "levels": BOT_NAMES,
        "chosen_level": _last_level(request).value,
    }
    return render(request, "lobby/home.html", context)


@polled
@require_safe
def poll_lobby(request: HttpRequest) -> HttpResponse:
    return poll_response(request, lobby.rendering())


@require_POST
def play_bot(request: HttpRequest) -> HttpResponse:
    chosen = posted(BotForm, request)
    user = user_or_new_guest(request)
    level = chosen["level"] if request.POST.get("level") else _last_level(request)
    size, ruleset = chosen["size"] or 2, chosen["ruleset"]
    response = redirect(tables.play_bot(user=user, level=level, size=size, ruleset=ruleset))
    response.set_cookie(
        BOT_COOKIE,
        level.value,
        max_age=settings.LANGUAGE_COOKIE_AGE,
        secure=settings.LANGUAGE_COOKIE_SECURE,
        samesite="Lax",
    )
    return response


def asks_for_a_table(request: HttpRequest) -> bool:
    form = forms.TableForm(request.POST, host=None)
    form.is_valid()
    return form.cleaned_data["public"] or TimeControl(form.cleaned_data.get("clock")).is_slow


def new_table(request: HttpRequest) -> HttpResponse:
    form = forms.TableForm(
        request.POST if request.method == "POST" else None, host=visitor(request)
    )
    if form.is_valid():
        try:
            host, chosen = user_or_new_guest(request), dict(form.cleaned_data)
            with transaction.atomic():
                if name := chosen.pop("name", None):
                    tables.name_guest(guest=host, name=name)
                return redirect(tables.open_table(host=host, **chosen))
        except Refused as refusal:
            form.add_error(None, str(refusal))
    clocks = [TimeControl(seconds) for seconds in CLOCKS]
    return render(
        request, "lobby/new_table.html", {"form": form, "sizes": SEAT_COUNTS, "clocks": clocks}
    )


def _last_level(request: HttpRequest) -> Level:
    level = request.COOKIES.get(BOT_COOKIE, "")
    return Level(level) if level in BOT_NAMES else Level.NORMAL
