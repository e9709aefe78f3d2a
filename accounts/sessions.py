"""Database sessions whose expiry counts from the last visit, not from the last change."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.sessions import middleware
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone

from khouki_site.common import sql
from khouki_site.common.admission import route_of
from khouki_site.common.outages import DATABASE_AWAY

RENEWED_AFTER = timedelta(days=1)


class SessionStore(db.SessionStore):
    """The class's name is part of the signing salt: renaming it would sign everyone out."""

    _stored_expiry: datetime | None = None

    def load(self) -> dict[str, Any]:
        stored = "SELECT session_data, expire_date FROM django_session WHERE session_key = %s"
        for signed, expiry in sql.select(stored, self.session_key):
            if expiry <= timezone.now():
                break
            self._stored_expiry, data = expiry, self.decode(signed)
            # Sessions from release 1.1.0 or older name Django's ModelBackend, so substitute ours.
            if BACKEND_SESSION_KEY in data:
                data[BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
            return data
        self._stored_expiry = None
        return super().load()  # No live session has this key, so let Django clear the key.

    def renew(self) -> bool:
        """Extend the session, if it has been loaded and a day has passed since the last time."""
        expiry = self._stored_expiry
        if expiry is None or self.get_expiry_date() - expiry < RENEWED_AFTER:
            return False
        # Use update(): save() would overwrite other requests' changes, and raise after a sign-out.
        stored = Session.objects.filter(pk=self.session_key)
        # If the database is down, serve the page anyway. A later request can renew the session.
        with suppress(*DATABASE_AWAY):
            return bool(stored.update(expire_date=self.get_expiry_date()))
        return False


class SessionMiddleware(middleware.SessionMiddleware):
    """Renews the session on a page load, and never deletes a stale session cookie.

    Live pages make a request every second. The response to one sent just before a sign-in can
    arrive just after it, and must not delete or replace the new cookie. A stale cookie grants no
    access.
    """

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        session = request.session
        assert isinstance(session, SessionStore)
        response = super().process_response(request, response)
        cookie = response.cookies.get(settings.SESSION_COOKIE_NAME)
        if cookie is not None and not cookie.value:
            del response.cookies[settings.SESSION_COOKIE_NAME]
        elif cookie is None and _is_page_load(request, response) and session.renew():
            response.set_cookie(
                settings.SESSION_COOKIE_NAME,
                request.COOKIES[settings.SESSION_COOKIE_NAME],
                max_age=session.get_expiry_age(),
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        return response


def _is_page_load(request: HttpRequest, response: HttpResponseBase) -> bool:
    return (
        request.method == "GET"
        and "HX-Request" not in request.headers
        and response.status_code == 200
        and response.get("Content-Type", "").startswith("text/html")
        and route_of(request.path_info, request.method).is_page
    )
