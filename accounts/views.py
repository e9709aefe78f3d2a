from django.contrib import auth, messages
from django.contrib.auth.decorators import user_passes_test
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts import browsers, forms, guard, preferences, services, user_data
from accounts.models import User
from accounts.visitors import signed_in, visitor
from khouki_site.common.addresses import client_address
from khouki_site.common.admission import takes_password
from khouki_site.common.htmx import HtmxRequest
from khouki_site.common.limits import RateLimit
from khouki_site.common.models import SiteControls
from khouki_site.common.refusals import Invalid, Refused
from khouki_site.common.resending import replay_on_resubmit

REGISTRATIONS = RateLimit("registrations", 100, 3600)
RECOVERY_CODES = RateLimit("recovery-codes", 10, 3600)
SWITCHES = RateLimit("switches", 60, 60)

account_required = user_passes_test(lambda user: isinstance(user, User) and user.is_registered)


def next_url(request: HttpRequest) -> str:
    wanted = request.POST.get("next") or request.GET.get("next") or "/"
    is_ours = url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
    return wanted if is_ours and wanted.startswith("/") and wanted.isprintable() else "/"


@takes_password
def register(request: HttpRequest) -> HttpResponse:
    guest = visitor(request)
    if guest and guest.is_registered:
        return redirect(next_url(request))
    SiteControls.current().ensure_registration_is_open()
    form = forms.RegisterForm(request, initial={"username": guest and guest.guest_name})
    if form.is_valid():
        try:
            REGISTRATIONS.hit(client_address(request))
            user = services.register(
                name=form.cleaned_data["username"],
                password=form.cleaned_data["password1"],
                guest=guest,
                **preferences.for_new_user(request),
            )
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            if guest is None:
                browsers.link_new_user(request, user)
            return _sign_in(request, user, with_new_code=True)
    return render(request, "accounts/register.html", {"form": form, "next": next_url(request)})


@takes_password
def login(request: HttpRequest) -> HttpResponse:
    form = forms.LoginForm(request)
    if form.is_valid():
        return _sign_in(request, form.user)
    return _sign_in_page(request, "accounts/login.html", form)


@require_POST
def logout(request: HttpRequest) -> HttpResponse:
    user = visitor(request)
    auth.logout(request)
    if user:
        services.recheck_sessions(user)
    return redirect("home")


@takes_password
def recover(request: HttpRequest) -> HttpResponse:
    form = forms.RecoverForm(request)
    if form.is_valid():
        services.change_password(user=form.user, password=form.cleaned_data["password1"])
        return _sign_in(request, form.user, with_new_code=True)
    return _sign_in_page(request, "accounts/recover.html", form)


@takes_password
@account_required
def change_password(request: HttpRequest) -> HttpResponse:
    form = forms.ChangePasswordForm(request)
    if form.is_valid():
        user = signed_in(request)
        services.change_password(user=user, password=form.cleaned_data["password1"])
        auth.update_session_auth_hash(request, user)
        messages.success(request, _("Your password is changed, and other devices are signed out."))
        return replay_on_resubmit(redirect("home"))
    return render(request, "accounts/change_password.html", {"form": form})


@takes_password
@account_required
def new_recovery_code(request: HttpRequest) -> HttpResponse:
    form = forms.ConfirmPasswordForm(request)
    if form.is_valid():
        RECOVERY_CODES.hit(signed_in(request).pk)
        return recovery_code_page(request, signed_in(request))
    on_the_way = next_url(request) if "next" in request.GET else None
    context = {"form": form, "next": on_the_way or reverse("account"), "next_page": on_the_way}
    return render(request, "accounts/new_recovery_code.html", context)


@require_POST
def switch(request: HtmxRequest) -> HttpResponse:
    form = forms.PreferencesForm(request.POST)
    if not form.is_valid():
        raise Invalid
    if (user := visitor(request)) and form.chosen:
        SWITCHES.hit(user.pk)
        services.set_preferences(user=user, **form.chosen)
    response = _done(request)
    preferences.remember(response, form.chosen)
    return response


@require_POST
def block(request: HtmxRequest, user_id: int, blocked: bool) -> HttpResponse:
    other = get_object_or_404(User, pk=user_id)
    services.set_blocked(user=signed_in(request), other=other, blocked=blocked)
    return _done(request)


def recovery_code_page(request: HttpRequest, user: User) -> HttpResponse:
    """Show a new recovery code, once. It is never stored in the clear, even in the session."""
    context = {"code": services.issue_recovery_code(user=user), "next": next_url(request)}
    return replay_on_resubmit(render(request, "accounts/recovery_code.html", context))


def _sign_in_page(request: HttpRequest, template: str, form: forms.RequestForm) -> HttpResponse:
    warnings = user_data.carry_over_warnings(visitor(request))
    return render(
        request, template, {"form": form, "next": next_url(request), "warnings": warnings}
    )


def _sign_in(request: HttpRequest, user: User, *, with_new_code: bool = False) -> HttpResponse:
    before = visitor(request)
    auth.login(request, user)
    if before and before.is_guest and before != user:
        user_data.carry_over(guest=before, user=user)
    response = recovery_code_page(request, user) if with_new_code else redirect(next_url(request))
    guard.remember_browser(request, response, user.username)
    preferences.remember(response, preferences.at_sign_in(request, user))
    return response


def _done(request: HtmxRequest) -> HttpResponse:
    if request.htmx:
        return HttpResponse(status=204)
    return redirect(next_url(request))
