"""Views for the home page, for playing a bot and for opening a public or a slow table."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from accounts.visitors import user_or_new_guest, visitor
from games.bots import Level
from games.live.polling import poll_response
from games.lobby import forms
from games.lobby.broadcast import lobby
from games.lobby.own_matches import most_pressing_first
from games.lobby.usual_game import UsualGame, usual_game
from games.matches import tables
from games.models import CLOCKS, TimeControl
from games.models.seat import BOT_NAMES
from games.path.selectors import stage_to_continue
from games.rules import SEAT_COUNTS
from games.table.forms import BotForm
from khouki_site.common.admission import polled
from khouki_site.common.forms import posted
from khouki_site.common.refusals import Refused

MATCHES_ON_HOME = 3
BOT_COOKIE = "bot"


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    user = visitor(request)
    own = most_pressing_first(user) if user else []
    awaiting = own[0] if own and own[0].awaits_user else None
    level = _last_level(request).value
    markers, quick_match_button, listing = lobby.rendering().seen_by(user, get_language())
    context: dict[str, Any] = {
        "live": markers + listing,
        "quick_match_button": quick_match_button,
        "awaiting": awaiting,
        "own_matches": [one for one in own[:MATCHES_ON_HOME] if one is not awaiting],
        "has_more_matches": len(own) > MATCHES_ON_HOME,
        "is_new": user is None or not user.seats.exists(),
        "level": level,
    }
    if awaiting:
        context["opponents"] = [seat for seat in awaiting.match.seats.all() if seat.user != user]
    else:
        context |= _game_to_start(user, level)
    return render(request, "lobby/home.html", context)


@require_safe
def all_matches(request: HttpRequest) -> HttpResponse:
    user = visitor(request)
    own = most_pressing_first(user) if user else []
    return render(request, "lobby/own_matches.html", {"own_matches": own})


@require_safe
def options(request: HttpRequest) -> HttpResponse:
    context = {"sizes": SEAT_COUNTS, "levels": BOT_NAMES, "chosen": _last_level(request).value}
    return render(request, "lobby/options.html", context)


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


def _game_to_start(user: User | None, level: str) -> dict[str, Any]:
    if stage := stage_to_continue(user):
        return {"stage": stage}
    return {"usual": (user and usual_game(user)) or UsualGame("bots", level)}


def _last_level(request: HttpRequest) -> Level:
    level = request.COOKIES.get(BOT_COOKIE, "")
    return Level(level) if level in BOT_NAMES else Level.EASY
