"""Records a browser's users and their sanctions in cookies, and enforces required renames."""

from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import Resolver404, resolve, reverse
from django_htmx.http import HttpResponseClientRedirect

from accounts import browsers
from accounts.models import Sanction, User
from accounts.visitors import visitor
from games.moderation.services import sanctioning
from khouki_site.common.htmx import HtmxRequest
from khouki_site.common.middleware import Handler

COOKIE = "sanctions"
MOST_CARRIED = 10
# A user whom a moderator ordered to change name is redirected from these views to the name form.
# Moves are not listed, so the user can finish a match in progress.
NEED_A_NAME = {
    "home",
    "name_and_face",
    "new_table",
    "play_bot",
    "stage",
    "quick_match",
    "find_others",
    "join",
    "start",
    "ask_for_seat",
    "rematch",
    "room_join",
    "room_answer",
    "room_start",
    "room_ask",
    "room_knock",
    "call_the_others",
    "new_tournament",
    "join_tournament",
    "claim_place",
    "accounts:register",
}


def sanctions(get_response: Handler) -> Handler:
    def middleware(request: HtmxRequest) -> HttpResponse:
        user = visitor(request)  # Read the user first, because the view may sign them out.
        in_force = _in_force(user)
        if any(one.kind == Sanction.Kind.RENAME for one in in_force) and _needs_a_name(request):
            response = _to_the_name_form(request)
        else:
            response = get_response(request)
        if user:
            browsers.remember(request, response, user)
        held = {(one.original or one).reference for one in in_force if one.restricts}
        if held and not held <= (carried := _carried(request)):
            response.set_signed_cookie(
                COOKIE,
                ".".join(map(str, [*held, *(carried - held)][:MOST_CARRIED])),
                max_age=settings.SESSION_COOKIE_AGE,
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        return response

    return middleware


def copy_browser_sanctions(*, request: HtmxRequest, user: User, **signal: Any) -> None:
    """On sign-in, copy the sanctions in the browser's cookie to the user.

    New guests sign in too, so this runs before their first action.
    """
    if carried := _carried(request):
        ids = Sanction.objects.filter(reference__in=carried).values_list("pk", flat=True)
        sanctioning.copy_to_new_user(user=user, sanction_ids=list(ids))


def _in_force(user: User | None) -> list[Sanction]:
    if user and user.may_have_notices:
        return list(Sanction.objects.in_force().filter(user=user).select_related("original"))
    return []


def _carried(request: HtmxRequest) -> set[int]:
    signed = request.get_signed_cookie(COOKIE, default="") or ""
    return {int(number) for number in signed.split(".") if number}


def _to_the_name_form(request: HtmxRequest) -> HttpResponse:
    if request.htmx:
        return HttpResponseClientRedirect(reverse("new_name"))
    return redirect("new_name")


def _needs_a_name(request: HtmxRequest) -> bool:
    try:
        return resolve(request.path_info).view_name in NEED_A_NAME
    except Resolver404:
        return False
