"""Finds the site's inputs by sending requests to every route, and noting what its code reads."""

import inspect
import re
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import timedelta
from itertools import product
from typing import NamedTuple
from unittest.mock import patch

from django import forms
from django.db import connection
from django.http import QueryDict
from django.urls import reverse
from django.utils import timezone

from accounts.forms import PasswordField
from games.about import cookies
from khouki_site.common import fields
from tests.inputs.input import Input
from tests.inputs.sending import Request
from tests.matches import PASSWORD
from tests.routes import arguments_of
from tests.servers import session_of

HEADERS = (
    *("Host", "Origin", "Referer", "Accept-Encoding", "Authorization", "X-Forwarded-For"),
    *("X-CSRFToken", "HX-Current-URL", "HX-Target", "If-None-Match"),
)


class Reading(NamedTuple):
    """What the site looked at while it answered one request."""

    names: list  # Each as (the id of the QueryDict, the name, the code that asked for it).
    forms: list
    queries: list


class Finder:
    """Of the requests that read an input, it keeps the one with most queries: it got furthest."""

    def __init__(self, scene, send):
        self.forms, self._found = set(), {}
        sessions = [session_of(user) if user else "" for user in scene.users]
        for (route, arguments, path), method in product(scene.paths(), ("GET", "POST")):
            for session in sessions:
                if self._try(send, route, arguments, Request(method, path, session)) == 405:
                    break
        self._add_those_of_every_request(sessions[-1])

    @property
    def inputs(self):
        return [found for _queries, found in self._found.values()]

    def _try(self, send, route, arguments, request):
        if request.method == "POST" and not route.startswith(("/admin/", "/accounts/")):
            request = request.with_value("headers", "HX-Request", "true")
        with _noting() as read:
            answer = send(request)
        assert answer.status_code != 500, request
        self.forms |= set(map(type, read.forms))
        form_of = {name: form for form in read.forms for name in form.fields}
        form_fields = {name: form.fields[name] for name, form in form_of.items()}
        places = {id(answer.wsgi_request.GET): "query"}
        if request.method == "POST":
            places[id(answer.wsgi_request.POST)] = "form"
            request = replace(request, form=_filled_in(form_fields))
        queries = read.queries
        if request.form:  # An empty form is refused before its view looks anything up.
            with _noting() as filled:
                assert send(request).status_code != 500, request
            queries = filled.queries

        names = [(places[data], name, code) for data, name, code in read.names if data in places]
        names += [("query", name, None) for name in re.findall(r'"\?(\w+)=', str(answer.body))]
        names += [("path", name, route) for name in arguments_of(route)]
        for place, name, reader in names:
            form = form_of.get(name) if place != "path" else None
            # A text or a number goes on into its view. Other inputs are tried once for each reader.
            if isinstance(form_fields.get(name), forms.CharField | forms.IntegerField):
                reader = route
            found = Input(route, place, name, request, form, arguments)
            self._keep(found, reader, len(queries))
        return answer.status_code

    def _keep(self, found, reader, queries=0):
        key = (found.place, found.name, reader)
        if key not in self._found or queries > self._found[key][0]:
            self._found[key] = (queries, found)

    def _add_those_of_every_request(self, session):
        """Middleware reads these, so one page and one form stand for all."""
        page = Request("GET", reverse("home"), session)
        form = Request("POST", reverse("accounts:switch"), session)
        for name in HEADERS:
            self._keep(Input(form.path, "headers", name, form), None)
        for name in (name for group in cookies.in_use() for name in group.names):
            self._keep(Input(page.path, "cookies", name, page), None)
        self._keep(Input(page.path, "query", "unknown", page), None)
        for route in ("/<unknown>", "/rules/<unknown>"):
            self._keep(Input(route, "path", "unknown", page, None, {}), route)


@contextmanager
def _noting():
    read = Reading([], [], [])

    def before(cls, method, note):
        original = getattr(cls, method)

        def noted(self, *args, **kwargs):
            note(self, *args[:1])
            return original(self, *args, **kwargs)

        return patch.object(cls, method, noted)

    def note_name(data, name):
        caller = inspect.currentframe().f_back.f_back
        if caller.f_code.co_name == "get":  # QueryDict's own.
            caller = caller.f_back
        read.names.append((id(data), name, caller.f_code))

    def note_query(execute, *query):
        read.queries.append(query[0])
        return execute(*query)

    with ExitStack() as stack:
        for method in ("__getitem__", "__contains__", "getlist"):
            stack.enter_context(before(QueryDict, method, note_name))
        stack.enter_context(before(forms.BaseForm, "full_clean", read.forms.append))
        stack.enter_context(connection.execute_wrapper(note_query))
        yield read
    read.forms[:] = [form for form in read.forms if form.is_bound]


def _filled_in(form_fields):
    return {name: _fitting_value(field) for name, field in form_fields.items() if field.required}


def _fitting_value(field):
    match field:
        case forms.ChoiceField():
            return next(iter(field.choices))[0]
        case PasswordField():
            return PASSWORD
        case fields.JalaliDateField():
            return str(timezone.localdate() + timedelta(days=2))
        case forms.IntegerField() | fields.TimeOfDayField():
            return "1"
    return "Leila Jan"
