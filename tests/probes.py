"""Asking a real server over HTTP."""

import json
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlencode

from prometheus_client.parser import text_string_to_metric_families

TOKEN = "a-token-for-the-tests"
CSRF = "a" * 32


class Answer(NamedTuple):
    status: int
    text: str
    headers: object


def ask(server, path, form=None, *, session="", language="en", over=None, **headers):
    """GET, or with a form POST, in English. Redirects are not followed."""
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    headers["Cookie"] = f"django_language={language}; csrftoken={CSRF}; sessionid={session}"
    if form is not None:
        headers |= {"X-CSRFToken": CSRF, "Content-Type": "application/x-www-form-urlencoded"}
    http = over or HTTPConnection("127.0.0.1", server.port, timeout=60)
    try:
        http.request(
            "GET" if form is None else "POST", path, urlencode(form or {}) or None, headers
        )
        response = http.getresponse()
        return Answer(response.status, response.read().decode(), response.headers)
    finally:
        http.close()


def health(server):
    answer = ask(server, "/healthz")
    return answer.status, json.loads(answer.text)


def samples(page):
    """A Prometheus page, keyed by the name and then the labels' values."""
    return {
        " ".join([sample.name, *sample.labels.values()]): sample.value
        for family in text_string_to_metric_families(page)
        for sample in family.samples
    }


def metrics(server):
    return samples(ask(server, "/metrics", Authorization=f"Bearer {TOKEN}").text)
