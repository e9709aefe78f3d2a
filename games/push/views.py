from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from accounts.visitors import signed_in, visitor
from games.push import browsers, keys, subscriptions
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
        browsers.unsubscribe_browser(request=request)
    response = HttpResponse(status=204)
    browsers.remember(response, token=subscription.token, user=user)
    return response


@require_POST
def turn_off(request: HttpRequest) -> HttpResponse:
    browsers.unsubscribe_browser(request=request)
    response = HttpResponse(status=204)
    response.delete_cookie(browsers.COOKIE, samesite="Lax")
    return response


@require_safe
def renewal(request: HttpRequest) -> HttpResponse:
    """Give the service worker, which cannot read cookies, the data it needs to resubscribe."""
    user = visitor(request)
    if user is None or not browsers.was_turned_on(request, user):
        return HttpResponse(status=204)
    return JsonResponse(
        {"key": keys.public_key(), "url": reverse("push_on"), "csrfToken": get_token(request)}
    )
