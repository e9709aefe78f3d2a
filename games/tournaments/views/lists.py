from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from accounts.visitors import visitor
from games.tournaments import forms, organising, selectors, spoken_codes
from khouki_site.common.addresses import client_address
from khouki_site.common.refusals import Refused

page_with_a_form = require_http_methods(["GET", "HEAD", "POST"])


@require_safe
def tournaments(request: HttpRequest) -> HttpResponse:
    user = visitor(request)
    context = {"coming": selectors.coming(user), "past": selectors.past(user)}
    return render(request, "tournaments/list.html", context)


@page_with_a_form
def new_tournament(request: HttpRequest) -> HttpResponse:
    form = forms.TournamentForm(request.POST if request.method == "POST" else None)
    organiser = visitor(request)
    if organiser and organiser.is_registered and form.is_valid():  # Guests see a sign-in prompt.
        try:
            return redirect(organising.open_tournament(organiser=organiser, **form.cleaned_data))
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return render(request, "tournaments/new.html", {"form": form})


@page_with_a_form
def join_by_code(request: HttpRequest) -> HttpResponse:
    posted = request.POST if request.method == "POST" else None
    form, status = forms.SpokenCodeForm(posted, label_suffix=""), 200
    if form.is_valid():
        address = client_address(request)
        browser = request.COOKIES.get(settings.CSRF_COOKIE_NAME, address)
        try:
            code, user = form.cleaned_data["code"], visitor(request)
            return redirect(spoken_codes.find(code, user=user, address=address, browser=browser))
        except spoken_codes.NoSuchCode as refusal:
            form.add_error("code", str(refusal))
        except Refused as refusal:
            form.add_error(None, str(refusal))
            status = refusal.status
    return render(request, "tournaments/join.html", {"form": form}, status=status)


@require_safe
def guide(request: HttpRequest) -> HttpResponse:
    return render(request, "tournaments/guide.html")
