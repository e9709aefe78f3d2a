"""Requests that can be sent any number of times, because each is rolled back."""

from dataclasses import dataclass, field, replace
from http.cookies import SimpleCookie
from urllib.parse import urlencode

from django.core.cache import caches
from django.db import transaction
from django.test import Client

from games.matches import snapshots
from tests.probes import CSRF


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    session: str = field(default="", repr=False)
    form: dict = field(default_factory=dict)
    query: dict = field(default_factory=dict)
    headers: dict = field(default_factory=dict)
    cookies: dict = field(default_factory=dict)

    def with_value(self, place, name, value):
        return replace(self, **{place: getattr(self, place) | {name: value}})


class Sender:
    def __init__(self):
        self.client = Client(raise_request_exception=False, enforce_csrf_checks=True)

    def __call__(self, request):
        cookies = {"csrftoken": CSRF, "sessionid": request.session, **request.cookies}
        headers = {
            "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()),
            "X-CSRFToken": CSRF,
            **request.headers,
        }
        query = ("&" if "?" in request.path else "?") + urlencode(request.query)
        path = request.path + (query if request.query else "")
        self.client.cookies = SimpleCookie()
        with transaction.atomic():
            if request.method == "POST":
                answer = self.client.post(path, request.form, headers=headers)
            else:
                answer = self.client.get(path, headers=headers)
            answer.body = answer.getvalue()
            transaction.set_rollback(True)
        for cache in caches.all():  # No rate limit may hide a cost.
            cache.clear()
        if request.method == "POST":
            snapshots.forget_all()
        return answer
