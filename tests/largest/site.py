"""How the scenes make their requests. The tests check each one, and the benchmark measures it."""

from urllib.parse import urlencode

from django.contrib.messages import ERROR, get_messages

from tests.matches import as_user
from tests.routes import every_path

FORM = "application/x-www-form-urlencoded"


class Site:
    history = 300  # A keen player's finished matches. They have no maximum.

    def get(self, user, path):
        response = self.send(as_user(user), "GET", path)
        assert response.status_code == 200, (path, response.status_code)
        return response.text

    def post(self, user, path, **fields):
        """A form that must be taken."""
        response = self._post(user, path, fields)
        assert not _is_refusal(response), (path, response.status_code, response.text)
        return response

    def refuses(self, user, path, **fields):
        """A form that goes one over a limit."""
        assert _is_refusal(self._post(user, path, fields)), path

    def everywhere(self, user, *, under="/", **arguments):
        """Open every page under this prefix, also those that are added later."""
        browser = as_user(user)
        skip = ("/healthz", "/metrics", "/replays/mine", *([] if user.is_staff else ["/admin/"]))
        for path in every_path(skip=skip, **arguments):
            if path.startswith(under):
                self.send(browser, "GET", path)

    def send(self, browser, method, path, body=""):
        response = browser.generic(method, path, body, content_type=FORM)
        assert response.status_code < 500, (path, response.status_code)
        return response

    def _post(self, user, path, fields):
        return self.send(as_user(user), "POST", path, urlencode(fields, doseq=True))


def _is_refusal(response):
    said = get_messages(response.wsgi_request)
    return (
        response.status_code >= 400
        or any(message.level == ERROR for message in said)
        or any(mark in response.text for mark in ('role="alert"', "field-error"))
    )
