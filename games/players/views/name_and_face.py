"""The page where a player picks an avatar ("face"). A guest can also pick a name there."""

from django import forms
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from accounts import services
from accounts.forms import NameField, RequestForm
from accounts.models import AVATARS, User
from accounts.models.user import GIVEN_AVATARS
from accounts.sanctions import ensure_may_chat
from accounts.views import next_url
from accounts.visitors import user_or_new_guest, visitor
from games.matches import tables
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import Refused

CHANGES = RateLimit("names-and-faces", 30, 600)
# GIVEN_AVATARS come first, because the other animals' names are insults in Persian.
FACES = {face: AVATARS[face] for face in GIVEN_AVATARS} | AVATARS


class NameAndFaceForm(RequestForm):
    avatar = forms.ChoiceField(label=_("Your face"), choices=FACES, initial=GIVEN_AVATARS[0])
    name = NameField(
        label=_("Your name"),
        help_text=_("Everyone sees it, so a nickname is best."),
        required=False,
    )

    def __init__(self, request: HttpRequest) -> None:
        user = visitor(request)
        initial = {"avatar": user.avatar, "name": user.own_name} if user else {}
        super().__init__(request, initial=initial)
        if user and user.is_registered:
            del self.fields["name"]


def name_and_face(request: HttpRequest) -> HttpResponse:
    form = NameAndFaceForm(request)
    if form.is_valid():
        try:
            _save(user_or_new_guest(request), **form.cleaned_data)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            return redirect(next_url(request))
    return render(request, "players/name_and_face.html", {"form": form, "next": next_url(request)})


def _save(user: User, *, avatar: str, name: str = "") -> None:
    CHANGES.hit(user.pk)
    with transaction.atomic():
        if name and name != user.guest_name:
            # Others see a new name at once, so a muted guest could use renaming to chat.
            ensure_may_chat(user)
            tables.name_guest(guest=user, name=name)
        services.set_preferences(user=user, avatar=avatar, chose_avatar=True)
