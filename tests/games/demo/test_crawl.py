"""The demo holds every kind of thing, and every kind of user can look at all of it."""

import html
import re
from collections import Counter, deque
from itertools import cycle
from urllib.parse import parse_qs, unquote, urljoin, urlsplit

import pytest
from django.apps import apps
from django.core.cache import cache
from django.urls import is_valid_path

from accounts.models import BlockedWord, Sanction, User
from games.demo import scene
from games.inbox.kinds import KINDS
from games.inbox.models import Notification
from games.models import Match, Room
from games.moderation.models import Case
from games.moderation.services import words
from games.tournaments.models import Tournament
from tests.matches import as_user
from tests.routes import arguments_of, every_route, path_of

pytestmark = [pytest.mark.django_db, pytest.mark.timeout(900)]

# These exist only while a server runs or a browser is open, or would get in a visitor's way.
NOT_IN_THE_DEMO = {
    *("games.Worker", "games.Presence", "games.Pulse", "games.Ticket", "push.Subscription"),
    "common.SiteControls",
    *("tournaments.Tournament.stage=dealing", "tournaments.Tournament.stage=arriving"),
    *("games.StoredReview.state=working", "games.StoredReview.state=failed"),
}
# Each of their values changes only a word or a style.
NOT_KINDS = {
    *(f"accounts.User.{name}" for name in ("avatar", "theme", "text_size", "chat")),
    *("friends.Privacy.requests_from", "moderation.AuditEntry.action"),
}
LINK = re.compile(r'(?:href|hx-get|src|data-[\w-]+)="([/?][^"#]*)')
FOLLOWED_ALIKE = 2  # Links to one route with the same parameters.


@pytest.fixture(autouse=True)
def demo():
    BlockedWord.objects.bulk_create(words.starter_list())  # As on a newly migrated site.
    scene.set_the_scene()
    scene.keep_bots_playing()


def own_models():
    own = ("accounts.", "games.", "khouki_site.")
    return [model for model in apps.get_models() if model.__module__.startswith(own)]


def kinds_of(model):
    """The model's rows, and its rows with each value of each field that has choices."""
    yield model._meta.label, model._base_manager.all()
    for field in model._meta.fields:
        if (label := f"{model._meta.label}.{field.name}") not in NOT_KINDS:
            for value, _words in field.flatchoices:
                yield f"{label}={value}", model._base_manager.filter(**{field.name: value})


def one_of_each_kind(model):
    """A row for each kind of its own, and of the rows that belong to it."""
    found = {rows.order_by("pk").last() for _kind, rows in kinds_of(model)}
    for other in own_models():
        for link in (field for field in other._meta.fields if field.related_model is model):
            linked = (rows.exclude(**{link.name: None}) for _kind, rows in kinds_of(other))
            found |= {getattr(rows.order_by("pk").last(), link.name, None) for rows in linked}
    return sorted(found - {None}, key=lambda row: row.pk)


def test_the_demo_has_every_kind_of_thing(client):
    missing = {
        kind for model in own_models() for kind, rows in kinds_of(model) if not rows.exists()
    }
    assert missing - NOT_IN_THE_DEMO == set()
    assert set(Notification.objects.values_list("kind_name", flat=True)) == set(KINDS)

    public = Tournament.objects.get(organiser=None, stage=Tournament.Stage.FINISHED)
    bots = [entry.name for entry in public.entries.exclude(bot="")]
    assert "ربات فندق" in bots
    for page in ("", "screen/", "results.csv"):
        text = client.get(public.get_absolute_url() + page).text
        assert [name for name in bots if name not in text] == [], page


class Crawl:
    def __init__(self):
        self.failures, self.opened, self.languages = [], set(), cycle(("fa", "en"))

    def __call__(self, user, paths, *, follow=True):
        browser, waiting, seen, followed = as_user(user), deque(paths), set(paths), Counter()
        browser.raise_request_exception = False
        while waiting:
            cache.clear()  # Of its rate limits.
            browser.cookies["django_language"] = next(self.languages)
            answer = browser.get(path := waiting.popleft())
            text = answer.getvalue().decode(errors="replace")
            if answer.status_code == 500:
                self.failures.append(f"{path} as {user}: {answer.exc_info[1]!r}")
            elif answer.status_code == 200:
                self.opened.add(likeness(path)[0])
            links = [*LINK.findall(text), answer.get("Location", "")] if follow else ()
            for link in (urljoin(path, html.unescape(link)) for link in links):
                if (
                    link not in seen
                    and (like := likeness(link))
                    and followed[like] < FOLLOWED_ALIKE
                ):
                    seen.add(link)
                    followed[like] += 1
                    waiting.append(link)


def likeness(link):
    parts = urlsplit(link)
    route = is_valid_path(unquote(parts.path))
    return route and (f"/{route.route}", *sorted(parse_qs(parts.query)))


def pages_under(prefix, rows):
    routes = [route for route in every_route() if route.startswith(prefix)]
    return [
        path_of(route, code=row.code)
        for row in rows
        for route in routes
        if arguments_of(route) == ["code"]
    ]


def test_no_kind_of_user_meets_a_500():
    crawl, by_name = Crawl(), {user.username: user for user in User.objects.all()}
    player, moderator, administrator = (by_name[name] for name in scene.ACCOUNTS.values())
    guest = User.objects.filter(kind=User.Kind.GUEST, entries__isnull=False).last()
    sanctioned = {Sanction.objects.filter(kind=kind).last().user for kind in Sanction.Kind}
    plain_pages = [route for route in every_route(skip=("/healthz",)) if not arguments_of(route)]

    for user in (None, guest, player, moderator, administrator):
        crawl(user, plain_pages)
    for user in {*sanctioned, *one_of_each_kind(User)}:
        if user.is_active:
            own_pages = [
                "/",
                "/inbox/",
                "/sanctions/",
                "/friends/",
                "/progress/",
                "/replays/?mine=on",
            ]
            crawl(
                user,
                [*own_pages, f"/players/{user.username}/"],
                follow=False,
            )
            assert as_user(user).post("/accounts/download/").status_code == 200
    for name in KINDS:
        crawl(Notification.objects.filter(kind_name=name).last().user, ["/inbox/"], follow=False)
    for match in one_of_each_kind(Match):
        seated = User.objects.filter(seats__match=match, is_active=True)
        for user in {None, seated.first()}:
            crawl(user, pages_under("/m/", [match]), follow=False)
    for tournament in Tournament.objects.all():
        entered = User.objects.filter(entries__tournament=tournament)
        for user in {None, tournament.organiser, entered.first(), entered.last()}:
            crawl(user, pages_under("/t/", [tournament]), follow=False)
    for room in Room.objects.all():
        for user in {None, *User.objects.filter(memberships__room=room, is_active=True)}:
            crawl(user, pages_under("/r/", [room]), follow=False)
    lists = {"cases": Case, "players": User, "sanctions": Sanction, "matches": Match}
    for folder, model in (lists | {"tournaments": Tournament, "rooms": Room}).items():
        rows = one_of_each_kind(model)
        crawl(administrator, [f"/admin/{folder}/{row.pk}/" for row in rows], follow=False)

    assert not crawl.failures, "\n".join(crawl.failures)
    assert {
        *("/t/<slug:code>/results.csv", "/m/<slug:code>/review/"),
        *("/r/<slug:code>/games/", "/admin/rooms/<int:pk>/"),
        *("/admin/pairs/<int:one>/<int:other>/", "/admin/cases/<int:pk>/", "/players/<str:name>/"),
    } <= crawl.opened
