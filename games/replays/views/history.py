from datetime import date, timedelta
from typing import Any, cast

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from accounts import blocks
from accounts.lookup import account_named
from accounts.models import User
from accounts.visitors import visitor
from games import ratings
from games.matches import history
from games.models import Match, RulesetName
from games.players import standings
from games.replays import picks
from games.rules import SEAT_COUNTS
from khouki_site.common import zones
from khouki_site.common.dates import show_date
from khouki_site.common.fields import JalaliDateField, NumberChoiceField, SoughtNameField
from khouki_site.common.persian import local_digits

FILTERS = ("player", "size", "ruleset", "since", "until")
SUGGESTED = 3


class PageStartField(forms.ModelChoiceField):  # type: ignore[type-arg]
    default_error_messages = {"invalid_choice": _("That page of the list does not exist.")}

    def __init__(self) -> None:
        finished = Match.objects.finished()
        super().__init__(finished, to_field_name="code", required=False, widget=forms.HiddenInput)


class HistoryForm(forms.Form):
    player = SoughtNameField(label=_("Player's name"), max_length=60, required=False)
    size = NumberChoiceField(
        label=_("How many players?"),
        choices=lambda: [("", _("Any number")), *((n, local_digits(n)) for n in SEAT_COUNTS)],
        required=False,
        error_messages={"invalid_choice": _("A table has 2 to 6 players.")},
    )
    ruleset = forms.ChoiceField(
        label=_("Which game?"), choices=[("", _("Any game")), *RulesetName.choices], required=False
    )
    since = JalaliDateField(label=_("From this day"), required=False)
    until = JalaliDateField(label=_("Up to this day"), required=False)
    rated = forms.BooleanField(required=False)
    mine = forms.BooleanField(required=False)
    before = PageStartField()
    after = PageStartField()

    def __init__(self, asked: QueryDict) -> None:
        super().__init__(asked, label_suffix="")
        for name in ("since", "until"):
            self.fields[name].widget.attrs["placeholder"] = show_date(zones.today())

    def clean_player(self) -> User | None:
        if not (name := self.cleaned_data["player"]):
            return None
        if player := account_named(name):
            return player
        if near := standings.find_players(name)[:SUGGESTED]:
            names = gettext(", ").join(f"\u2068{user.username}\u2069" for user in near)
            advice = gettext("Similar names: %(names)s") % {"names": names}
        else:
            advice = gettext("Guests and bots cannot be searched for.")
        message = gettext("No player has this name.")
        raise forms.ValidationError(f"{message} {advice}", code="unknown")

    def clean_since(self) -> date | None:
        """Tell the `until` field, which is cleaned next, how to read a date typed with no year.

        It means the first such day on or after `since` or, with no `since`, the nearest to today.
        """
        since: date | None = self.cleaned_data["since"]
        until = cast("JalaliDateField", self.fields["until"])
        until.earliest = since or zones.today() - timedelta(days=182)
        return since

    def clean_until(self) -> date | None:
        since = self.cleaned_data.get("since")
        until: date | None = self.cleaned_data["until"]
        if since and until and until < since:
            raise forms.ValidationError(_("This day comes before the first one."), code="order")
        return until


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    form, user = HistoryForm(request.GET), visitor(request)
    valid, asked = form.is_valid(), form.cleaned_data
    mine, filtered = asked["mine"], any(request.GET.get(name) for name in FILTERS)
    context = {
        "form": form,
        "mine": mine,
        "rated": asked["rated"],
        "subject": user if mine else asked.get("player"),
        "filtered": filtered,
    }
    if valid and (user or not mine):
        avoided = blocks.avoided_by(user) if user else set()
        context["page"] = _found(asked, user, avoided)
        if not (mine or filtered or context["page"].has_newer):
            context["picks"] = picks.choose(avoided=avoided, only_rated=asked["rated"])
            if user and not context["page"].matches and not asked["rated"]:
                context["own_page"] = _found(asked | {"mine": True}, user, avoided)
    return render(request, "replays/history.html", context)


def _found(asked: dict[str, Any], user: User | None, avoided: set[int]) -> history.Page:
    player = user if asked["mine"] else asked["player"]
    matches = history.finished_matches(
        viewer=user,
        player=player,
        size=asked["size"],
        ruleset=asked["ruleset"],
        since=asked["since"],
        until=asked["until"],
    )
    if player is None:
        matches = history.among_people(matches, viewer=user, avoided=avoided)
    elif asked["mine"] and asked["player"]:
        matches = matches.of(asked["player"])
    if asked["rated"]:
        matches = matches.filter(~ratings.annulled("pk"), rated=True)
    return history.page_of(matches, before=asked["before"], after=asked["after"])
