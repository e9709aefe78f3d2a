"""Views that turn two-factor authentication on and off, and ask for its code."""

from base64 import b32encode
from datetime import timedelta

import django_otp
import segno
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from accounts.forms import ConfirmPasswordForm
from accounts.views import next_url
from accounts.visitors import signed_in
from games.moderation.panel import forms
from games.moderation.panel.rendering import panel_page
from games.moderation.services import second_factor
from khouki_site.common.admission import takes_password
from khouki_site.common.dates import show_wait
from khouki_site.common.resending import replay_on_resubmit

CODE_LASTS = timedelta(hours=12)
# A grace period for POSTs after verification expires, so that a typed decision is not lost.
TIME_TO_SEND_A_FORM = timedelta(hours=1)
VERIFIED_AT = "second_factor_at"  # The session key for the time of the last accepted code.


def redirect_if_unverified(request: HttpRequest) -> HttpResponse | None:
    """A redirect to enter or set up a two-factor code, or None if the user may enter the admin."""
    if _is_verified(request, TIME_TO_SEND_A_FORM if request.method == "POST" else timedelta()):
        return None
    if django_otp.user_has_device(request.user):
        return redirect_to_login(request.get_full_path(), reverse("admin:code"))
    return redirect("admin:second_factor") if settings.STAFF_NEED_TOTP else None


@sensitive_post_parameters()
def ask_for_code(request: HttpRequest) -> HttpResponse:
    if not django_otp.user_has_device(request.user):
        return redirect("admin:second_factor")
    onwards = redirect(next_url(request) if "next" in request.GET else "admin:index")
    if _is_verified(request):
        return onwards
    form = forms.CodeForm(request)
    if form.is_valid():
        _mark_verified(request, form)
        return replay_on_resubmit(onwards)
    return panel_page(request, "code", form=form, locked=True, lasts=show_wait(CODE_LASTS))


@takes_password
def manage(request: HttpRequest) -> HttpResponse:
    if django_otp.user_has_device(request.user):
        return redirect_if_unverified(request) or _turn_off(request)
    form, device = forms.TurnOnForm(request), second_factor.device_of(signed_in(request))
    if form.is_valid():
        _mark_verified(request, form)
        messages.success(request, _("The second factor is on."))
        return replay_on_resubmit(redirect("admin:index"))
    qr = segno.make(device.config_url).svg_inline(dark="#3b2418", light="#fff", omitsize=True)
    key = b32encode(device.bin_key).decode()
    return panel_page(
        request,
        "second_factor",
        form=form,
        link=device.config_url,
        qr=SafeString(qr),
        key=" ".join(key[at : at + 4] for at in range(0, len(key), 4)),
        locked=settings.STAFF_NEED_TOTP,
    )


def _turn_off(request: HttpRequest) -> HttpResponse:
    if "code" in request.POST:  # An old tab posted the set-up form, but two-factor is already on.
        return redirect("admin:index")
    form = ConfirmPasswordForm(request)
    form.fields["password"].label = forms.YOUR_PASSWORD
    if form.is_valid():
        second_factor.turn_off(user=signed_in(request))
        messages.success(request, _("The second factor is off."))
        return redirect("admin:second_factor")
    return panel_page(request, "second_factor", form=form, is_on=True)


def _is_verified(request: HttpRequest, grace: timedelta = timedelta()) -> bool:
    age = timezone.now().timestamp() - float(request.session.get(VERIFIED_AT, 0))
    has_device = getattr(request.user, "otp_device", None) is not None
    return has_device and age < (CODE_LASTS + grace).total_seconds()


def _mark_verified(request: HttpRequest, form: forms.CodeForm) -> None:
    request.session.cycle_key()
    django_otp.login(request, form.device)
    request.session[VERIFIED_AT] = timezone.now().timestamp()
