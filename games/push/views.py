from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from accounts.visitors import signed_in
from games.push import browsers, subscriptions
from khouki_site.common import zones
from khouki_site.common.refusals import Invalid


class SubscriptionForm(forms.Form):
    endpoint = forms.CharField()
    p256dh = forms.RegexField(r"\A[A-Za-z0-9_-]{87}=?\Z")
    auth = forms.RegexField(r"\A[A-Za-z0-9_-]{22}(==)?\Z")


@sensitive_post_parameters()
@require_POST
def turn_on(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), SubscriptionForm(request.POST)
    if not form.is_valid():
        raise Invalid
    subscription = subscriptions.subscribe(
        user=user, zone=str(zones.of_reader()), **form.cleaned_data
    )
    if browsers.token_of(request) != subscription.token:
        browsers.unsubscribe_browser(request=request)  # Its former endpoint.
    response = HttpResponse(status=204)
    browsers.remember(response, token=subscription.token, user=user)
    return response


@require_POST
def turn_off(request: HttpRequest) -> HttpResponse:
    browsers.unsubscribe_browser(request=request)
    response = HttpResponse(status=204)
    response.delete_cookie(browsers.COOKIE, samesite="Lax")
    return response
