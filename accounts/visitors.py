"""The user behind a request. A guest is created by their first action, not by a page view."""

from django.contrib.auth import login
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts import browsers, preferences, services
from accounts.models import User
from khouki_site.common.addresses import client_address
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import NotAllowed

# New guests per IP address per hour. It is high because a whole school may share one address.
NEW_GUESTS = RateLimit("guests", 300, 3600)


def visitor(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def signed_in(request: HttpRequest) -> User:
    if (user := visitor(request)) is None:
        raise NotAllowed(_("You are not signed in any more. Reload the page."))
    return user


def user_or_new_guest(request: HttpRequest) -> User:
    if (user := visitor(request)) is None:
        NEW_GUESTS.hit(client_address(request))
        user = services.create_guest(**preferences.for_new_user(request))
        browsers.link_new_user(request, user)
        login(request, user)
    return user
