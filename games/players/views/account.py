from functools import partial
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.utils.translation import override
from django.views.decorators.http import require_POST

from accounts import blocks, preferences, services, user_data
from accounts.forms import ConfirmPasswordForm, RequestForm
from accounts.models import User
from accounts.models.succession import REMEMBERED_FOR
from accounts.views import SWITCHES, account_required
from accounts.visitors import signed_in
from games.models import Match
from khouki_site.common.addresses import absolute_url
from khouki_site.common.admission import file_download, takes_password
from khouki_site.common.limits import RateLimit

DOWNLOADS = RateLimit("downloads", 10, 3600)


class SettingsForm(RequestForm):
    language = forms.ChoiceField(label=_("Language"), choices=settings.LANGUAGES)
    theme = forms.ChoiceField(label=_("Theme"), choices=User.Theme.choices)
    text_size = forms.ChoiceField(label=_("Text and cards"), choices=User.TextSize.choices)
    sound = forms.BooleanField(label=_("Sound and vibration"), required=False)
    bot_remarks = forms.BooleanField(label=_("Talking bots"), required=False)
    chat = forms.ChoiceField(label=_("Chat"), choices=User.Chat.choices)

    def __init__(self, request: HttpRequest) -> None:
        user = signed_in(request)
        saved = {name: getattr(user, name) for name in self.base_fields}
        super().__init__(request, initial=saved | preferences.of_browser(request))
        if not user.is_registered:
            # Only registered users may opt in to typed chat from strangers.
            offered = [choice for choice in User.Chat.choices if choice[0] != User.Chat.ALL]
            self.fields["chat"] = forms.ChoiceField(label=_("Chat"), choices=offered)


class DeleteGuestForm(RequestForm):
    sure = forms.BooleanField(error_messages={"required": _("Tick this if you are sure.")})


class DeleteAccountForm(ConfirmPasswordForm, DeleteGuestForm):
    pass


@login_required
def overview(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), SettingsForm(request)
    if form.is_valid():
        chosen = form.cleaned_data
        SWITCHES.hit(user.pk)
        services.set_preferences(user=user, **chosen)
        with override(chosen["language"]):
            messages.success(request, str(_("Your settings are saved.")))
        response = redirect("account")
        preferences.remember(response, chosen)
        return response
    context = {"form": form, "blocks": blocks.listed_for(user), "days": REMEMBERED_FOR.days}
    return render(request, "players/settings.html", context)


@require_POST
@account_required
def sign_out_everywhere(request: HttpRequest) -> HttpResponse:
    services.sign_out_everywhere(user=signed_in(request))
    auth.logout(request)
    messages.success(request, _("You are signed out on every device."))
    return redirect("accounts:login")


@file_download
@require_POST
def download(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    DOWNLOADS.hit(user.pk)
    data = user_data.download(user=user, absolute_url=partial(absolute_url, request))
    return JsonResponse(
        data,
        json_dumps_params={"ensure_ascii": False, "indent": 1},
        headers={"Content-Disposition": 'attachment; filename="khouki-account.json"'},
    )


@takes_password
@login_required
def delete(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = DeleteAccountForm(request) if user.is_registered else DeleteGuestForm(request)
    if form.is_valid():
        user_data.delete_account(user=user)
        auth.logout(request)
        farewell = _("Your account is deleted. The pigs will miss you!")
        # The tag makes js/site.js delete the browser's offline match, which holds players' names.
        messages.success(request, farewell, extra_tags="account-deleted")
        return redirect("home")
    context: dict[str, Any] = {
        "form": form,
        "is_playing": Match.objects.being_played_by(user).exists(),
        "chat_days": settings.CHAT_DAYS,
        "remembered_days": REMEMBERED_FOR.days,
    }
    return render(request, "players/delete_account.html", context)
