import re
from datetime import timedelta

import pytest
from django.utils import timezone, translation
from django.utils.translation import gettext

from accounts import user_data
from accounts.services import create_guest
from games.inbox import kinds, selectors, services
from games.inbox.models import Notification
from games.inbox.signals import lines_posted
from tests.matches import as_user, dealt, person
from tests.queries import queries_for

pytestmark = pytest.mark.django_db(transaction=True)


class News(kinds.Kind):
    name, icon = "news", "star"

    def text(self, line):
        return f"{gettext('Rules')} {line.facts.get('word', '')}"


class Duty(News):
    name, needs_action = "duty", True


@pytest.fixture(autouse=True)
def own_kinds(monkeypatch):
    for kind in (News, Duty):
        monkeypatch.setitem(kinds.KINDS, kind.name, kind())


def kinds_of(user):
    return [line.kind_name for line in selectors.lines_of(user)]


def count_in(answer):
    found = re.search(r'id="bell".*?(?:<b>(.+?)</b>.*?)?</a>', answer.text, re.DOTALL)
    return int(found[1] or 0)


def test_a_subject_has_one_line_for_each_reader_until_it_is_withdrawn():
    sara, nima = person(), person()
    match = dealt(sara, nima)
    services.post(News, to=[sara.pk, nima.pk], about=match)
    services.post(Duty, to=[sara.pk], about=match)
    assert (kinds_of(sara), kinds_of(nima)) == (["duty"], ["news"])
    assert selectors.lines_of(sara)[0].url == match.get_absolute_url()

    services.withdraw(Duty, about=match, to=[nima.pk])
    assert (kinds_of(sara), kinds_of(nima)) == (["duty"], ["news"])
    services.withdraw(Duty, about=match)
    assert (kinds_of(sara), kinds_of(nima)) == ([], ["news"])
    services.withdraw(about=match)
    assert kinds_of(nima) == []


def test_a_line_is_worded_in_its_readers_language_and_stays_text():
    services.post(News, to=[(sara := person()).pk], about="one", facts={"word": "<b>x"})
    assert f"{gettext('Rules')} &lt;b&gt;x" in as_user(sara).get("/inbox/").text
    with translation.override("en"):
        assert selectors.lines_of(sara)[0].text == "Rules <b>x"


def test_news_is_counted_until_it_is_seen_and_a_duty_until_it_is_withdrawn():
    browser = as_user(guest := create_guest())
    services.post(News, to=[guest.pk], about="one")
    services.post(Duty, to=[guest.pk], about="two")
    assert count_in(browser.get("/rules/")) == 2
    assert count_in(browser.post("/strip/", {"since": timezone.now()})) == 2
    assert count_in(browser.get("/inbox/")) == 1
    services.withdraw(about="two")
    assert count_in(browser.get("/rules/")) == 0


def test_only_its_reader_dismisses_a_line_and_never_a_duty():
    sara = person()
    services.post(News, to=[sara.pk], about="one")
    services.post(Duty, to=[sara.pk], about="two")
    for reader, left in ((person(), ["duty", "news"]), (sara, ["duty"])):
        for line in Notification.objects.all():
            as_user(reader).post(f"/inbox/{line.pk}/dismiss/")
        assert kinds_of(sara) == left


def test_posting_and_withdrawing_reach_open_pages_and_listeners():
    sara, heard = person(), []

    def listen(lines, **signal):
        heard.extend(line.user_id for line in lines)

    lines_posted.connect(listen)
    services.post(News, to=[sara.pk], about="one")
    lines_posted.disconnect(listen)
    services.withdraw(about="one")
    services.withdraw(about="one")
    sara.refresh_from_db()
    assert (sara.access_version, heard) == (2, [sara.pk])


def test_a_line_goes_when_its_time_is_up(time_machine):
    sara = person()
    services.post(Duty, to=[sara.pk], about="one", until=timezone.now() + timedelta(hours=1))
    time_machine.move_to(timezone.now() + timedelta(hours=2))
    assert kinds_of(sara) == []
    user_data.clear_old_rows()
    assert not Notification.objects.exists()


def test_lines_follow_a_guest_into_an_account_its_download_and_its_deletion():
    guest, sara, nima = create_guest(), person(), person()
    services.post(News, to=[guest.pk], about="one")
    services.post(News, to=[guest.pk, sara.pk], about="two")
    services.post(News, to=[nima.pk], about="three", sender=sara)
    user_data.carry_over(guest=guest, user=sara)
    assert len(user_data.download(user=sara, absolute_url=str)["inbox"]) == 2
    user_data.delete_account(user=sara)
    assert not Notification.objects.exists()


def test_a_full_inbox_takes_no_more_queries():
    browser, counts = as_user(sara := person()), []
    for _ in range(2):
        for _ in range(3):
            services.post(News, to=[sara.pk], about=dealt(sara, other := person()), sender=other)
        counts.append(len(queries_for(browser, "/inbox/")))
    assert counts[0] == counts[1]
