"""Kinds of inbox line for the tests of Web Push, and a browser that turns it on."""

from django.utils.translation import gettext

from games.inbox import kinds
from tests.matches import as_user
from tests.push_service import Device


class News(kinds.Kind):
    name, icon = "news", "star"

    def text(self, line):
        return f"{gettext('Inbox')} {line.facts['word']}"


class Alarm(News):
    name, urgent = "alarm", True


KINDS = (News, Alarm)


def subscribed(service, user, *, zone="Asia/Tehran"):
    device = Device(service)
    device.browser = as_user(user)
    device.browser.cookies["zone"] = zone
    assert device.browser.post("/inbox/push/on/", device.fields).status_code == 204
    return device
