"""Signs a new guest in again if the response that carried their cookies never arrived.

The guest is cached under the browser's old CSRF cookie. Signing in replaces that cookie, so a
browser that still sends the old one never got the response.
"""

from django.conf import settings
from django.contrib.auth import login
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from accounts.models import User
from khouki_site.common.shared_cache import cached

KEPT = 600  # How long a new guest stays in the cache, in seconds.


def remember(request: HttpRequest, guest: User) -> None:
    if key := _key(request):
        cached(lambda cache: cache.set(key, guest.reference, KEPT))


def recover(request: HttpRequest) -> bool:
    """Sign an anonymous visitor in as the guest cached for their browser. Return True if done."""
    if request.user.is_authenticated or not (key := _key(request)):
        return False
    if (reference := cached(lambda cache: cache.get(key))) is None:
        return False
    guests = User.objects.filter(kind=User.Kind.GUEST, is_active=True)
    if guest := guests.filter(reference=reference).first():
        login(request, guest)
    return guest is not None


def _key(request: HttpRequest) -> str | None:
    if not (cookie := request.COOKIES.get(settings.CSRF_COOKIE_NAME)):
        return None
    return f"guest:{salted_hmac('khouki.lost_guests', cookie, algorithm='sha256').hexdigest()}"
