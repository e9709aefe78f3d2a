"""The forms of a page, read and sent as a browser would."""

import asyncio
from copy import deepcopy
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import urlencode

from asgiref.sync import async_to_sync
from channels.testing import HttpCommunicator
from django.apps import apps
from django.http import HttpResponse
from django.test import Client

from khouki_site.operations.handler import LaneHandler

FORM = b"application/x-www-form-urlencoded"


class Form(NamedTuple):
    action: str
    fields: dict

    def filled(self, **values):
        """The values go into those fields that the form has."""
        typed = {name: [value] for name, value in values.items() if name in self.fields}
        return self._replace(fields=self.fields | typed)

    def send(self, browser, **options):
        return browser.post(self.action, self.fields, **options)

    def send_at_once(self, browsers):
        """One copy from each browser, through the ASGI handler, which is where a copy waits."""

        async def send_all():
            return await asyncio.gather(*map(self.send_by_asgi, browsers))

        return async_to_sync(send_all)()

    async def send_by_asgi(self, browser):
        cookies = "; ".join(f"{name}={one.coded_value}" for name, one in browser.cookies.items())
        headers = [(b"host", b"localhost"), (b"cookie", cookies.encode()), (b"content-type", FORM)]
        body = urlencode(self.fields, doseq=True).encode()
        request = HttpCommunicator(LaneHandler(), "POST", self.action, body, headers)
        answer = await request.get_response(timeout=60)
        for name, value in answer["headers"]:
            if name == b"Set-Cookie":
                browser.cookies.load(value.decode())
        return HttpResponse(answer["body"], status=answer["status"])


class _FormReader(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.path, self.forms, self.form, self.textarea = path, [], None, None

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        name, kind = attributes.get("name"), attributes.get("type")
        if tag == "form" and attributes.get("method") == "post":
            self.form = Form(attributes.get("action", self.path), {})
            self.forms.append(self.form)
        elif self.form is None or name is None:
            return
        elif tag == "textarea":
            self.textarea, self.form.fields[name] = name, [""]
        elif tag == "button":  # The first one is pressed.
            self.form.fields.setdefault(name, [attributes["value"]])
        elif kind not in ("radio", "checkbox"):
            self.form.fields[name] = [attributes.get("value", "")]
        elif "checked" in attributes:
            self.form.fields.setdefault(name, []).append(attributes.get("value", "on"))

    def handle_data(self, data):
        if self.textarea:
            self.form.fields[self.textarea] = [data.strip()]

    def handle_endtag(self, tag):
        self.textarea = None
        if tag == "form":
            self.form = None


def forms_at(browser, path):
    return _read_forms(browser.get(path), path)


def forms_in(page):
    return _read_forms(page, page.request["PATH_INFO"])


def _read_forms(page, path):
    reader = _FormReader(path)
    reader.feed(page.text)
    return reader.forms


def form_at(browser, path, action=None):
    """The page's form that posts to `action`, which is the page itself unless given."""
    return next(form for form in forms_at(browser, path) if form.action == (action or path))


def strict_browser(user=None):
    """An English browser whose CSRF tokens are checked."""
    browser = Client(enforce_csrf_checks=True)
    browser.cookies["django_language"] = "en"
    if user:
        browser.force_login(user)
    return browser


def twin_of(browser):
    """The same browser, which will not get the answers that the other gets."""
    twin = Client(enforce_csrf_checks=True)
    twin.cookies = deepcopy(browser.cookies)
    return twin


def row_counts():
    """Work done twice shows here, since even a change to a row is logged in another."""
    return {model._meta.label: model._base_manager.count() for model in apps.get_models()}
