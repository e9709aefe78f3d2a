"""Starts a practice match from a position in a replay."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from accounts.visitors import user_or_new_guest
from games.matches import practice
from games.models import Match
from games.replays import rates
from khouki_site.common.fields import NumberField
from khouki_site.common.refusals import Invalid


class PositionForm(forms.Form):
    move = NumberField()
    seat = NumberField()


@require_POST
def play_on(request: HttpRequest, code: str) -> HttpResponse:
    match, form = get_object_or_404(Match, code=code), PositionForm(request.POST)
    rates.charge(rates.PRACTICE, request, moves=match.move_count)
    if not form.is_valid():
        raise Invalid
    asked = form.cleaned_data
    start = practice.Start.at(match, moves=asked["move"], seat=asked["seat"])
    return redirect(practice.play_on(user=user_or_new_guest(request), start=start))
