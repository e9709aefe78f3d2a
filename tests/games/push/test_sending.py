import asyncio
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.http import http_date

from accounts.models import Sanction
from accounts.services import set_blocked, sign_out_everywhere
from games.inbox import services
from games.push import keys, posting, queue
from games.push.models import Subscription
from games.push.sender import sender
from khouki_site.common import lanes
from tests.matches import dealt, person
from tests.push_service import HANG, TRICKLE, PushService, write_certificate
from tests.pushing import Alarm, News, subscribed

pytestmark = pytest.mark.django_db(transaction=True)
MINUTE, HOUR = 60, 3600


@pytest.fixture(autouse=True)
def fresh_sender():
    sender.__init__()


@pytest.fixture
def wait(clock):
    """Runs the job now, and again when the clock has been moved on by these seconds."""

    async def run_job():
        await sender.send_due()
        while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.gather(*tasks)
            await sender.send_due()

    def wait_for(seconds=0):
        asyncio.run(run_job())
        clock.shift(seconds)
        asyncio.run(run_job())

    return wait_for


@pytest.fixture
def sara():
    return person(language="en")


@pytest.fixture
def phone(service, sara, clock):
    return subscribed(service, sara)


@pytest.fixture
def tell(sara, clock):
    def post(word="one", kind=Alarm, to=sara, **options):
        clock.shift(0.001)
        services.post(kind, to=[to.pk], facts={"word": word}, **{"about": word, **options})

    return post


def bodies(device):
    return [message["body"] for message in device.messages]


def test_a_line_arrives_once_encrypted_signed_and_in_its_readers_language(
    service, sara, phone, tell, wait
):
    other = subscribed(service, nima := person(language="fa"))
    tell(about=(match := dealt(sara, nima)))
    tell("خوک" * 2000, to=nima, about="long")
    wait(HOUR)
    (message,), (request,) = phone.messages, phone.requests
    assert (message["body"], message["dir"]) == ("Inbox one", "ltr")
    assert message["url"] == match.get_absolute_url()
    assert [(one["title"], one["dir"]) for one in other.messages] == [("خوکی", "rtl")]
    claims = request.claims(keys.public_key())
    assert (claims["aud"], claims["sub"]) == (f"https://{service.host}", "https://khouki.example")
    assert 0 < claims["exp"] - timezone.now().timestamp() < 23 * HOUR
    assert request.headers["Urgency"] == "high"


def test_what_a_player_sees_on_an_open_page_or_no_longer_holds_is_not_sent(phone, tell, wait):
    tell("read", News)
    wait(5)
    phone.browser.get("/inbox/")
    tell("withdrawn", News)
    services.withdraw(about="withdrawn")
    tell("expired", News, until=timezone.now() + timedelta(seconds=9))
    tell("unseen", News)
    wait(queue.GRACE.seconds)
    assert bodies(phone) == ["Inbox unseen"]


def test_the_night_is_quiet_in_each_zone_and_the_morning_brings_one_message(
    service, sara, phone, tell, wait
):
    in_toronto = subscribed(service, sara, zone="America/Toronto")  # It is 03:30 there.
    tell("one")
    tell("two", News, about=dealt(sara, person()))
    wait(4.5 * HOUR - 1)
    assert (len(phone.messages), in_toronto.messages) == (1, [])
    wait(1)
    assert bodies(in_toronto) == ["Inbox one\nAnd 1 more in your inbox."]
    assert in_toronto.messages[0]["url"] == "/inbox/"
    # The service must not keep it past 22:00 for a phone that is off.
    assert int(phone.requests[0].headers["TTL"]) == 10 * HOUR - 1


@pytest.mark.parametrize("status", [404, 410])
def test_a_subscription_that_is_gone_is_dropped(service, phone, tell, wait, status):
    service.answer_with(status)
    tell()
    wait()
    assert len(phone.requests) == 1
    assert not Subscription.objects.exists()


@pytest.mark.parametrize(
    ("retry_after", "seconds"),
    [("600", 600), ("date", 600), ("soon", MINUTE), ("9" * 400, 24 * HOUR)],
    ids=["seconds", "date", "nonsense", "for ever"],
)
def test_429_is_respected_even_by_newer_lines(service, phone, tell, wait, retry_after, seconds):
    date = http_date(timezone.now().timestamp() + seconds)
    service.answer_with(429, {"Retry-After": retry_after.replace("date", date)})
    tell("one")
    wait()
    service.answer_with(201)
    tell("two")
    wait(seconds - 1)
    assert len(phone.requests) == 1
    wait(2)
    assert bodies(phone)[1:] == ["Inbox two\nAnd 1 more in your inbox."]


@pytest.mark.parametrize("fault", [HANG, TRICKLE, 503])
def test_a_service_that_fails_is_left_and_tried_later(
    service, phone, tell, wait, monkeypatch, fault
):
    service.answer_with(fault)
    with monkeypatch.context() as patch:
        patch.setattr(posting, "TIMEOUT", 1)
        tell()
        wait(MINUTE - 1)
    assert Subscription.objects.get().failures == 1
    service.answer_with(201)
    service.requests.clear()
    wait(1)
    assert bodies(phone) == ["Inbox one"]


def test_tries_come_to_an_end_and_the_subscription_stays(service, phone, tell, wait):
    service.answer_with(500)
    tell()
    for _ in range(queue.MOST_TRIES + 2):
        wait(HOUR)
    assert len(phone.requests) == queue.MOST_TRIES
    assert Subscription.objects.get().due_at is None


@pytest.mark.parametrize("status", [302, 307, 403])
def test_no_redirect_is_followed_and_no_refusal_repeated(service, phone, tell, wait, status):
    service.answer_with(status, {"Location": f"https://{service.host}/elsewhere"})
    tell()
    wait(HOUR)
    assert [request.path for request in service.requests] == [phone.path]


def test_a_service_with_a_false_certificate_gets_nothing(
    service, sara, tell, wait, settings, tmp_path
):
    with PushService(write_certificate(tmp_path / "false.pem")) as impostor:
        settings.PUSH_SERVICES = [impostor.host]
        subscribed(impostor, sara)
        tell()
        wait()
    assert (impostor.requests, Subscription.objects.get().failures) == ([], 1)


def test_a_service_taken_off_the_list_gets_nothing(phone, tell, wait, settings):
    settings.PUSH_SERVICES = ["push.example"]
    tell()
    wait(HOUR)
    assert not phone.requests
    assert 'data-token=""' in phone.browser.get("/inbox/").text


def test_a_block_or_a_ban_stops_a_line_that_was_waiting(sara, phone, tell, wait):
    blocker, blocked, banned, friend = (person() for _ in range(4))
    for number, user in enumerate([friend, blocker, blocked, banned]):
        tell(str(number), sender=user)
    set_blocked(user=blocker, other=sara, blocked=True)
    set_blocked(user=sara, other=blocked, blocked=True)
    Sanction.objects.create(user=banned, kind=Sanction.Kind.BAN, reason="Spam")
    wait()
    Sanction.objects.create(user=sara, kind=Sanction.Kind.BAN, reason="Spam")
    tell("invitation", sender=friend)
    tell("appeal")
    wait(HOUR)
    assert bodies(phone) == ["Inbox 0", "Inbox appeal"]


def test_a_browser_that_was_signed_out_from_elsewhere_gets_nothing(sara, phone, tell, wait):
    tell()
    sign_out_everywhere(user=sara)
    wait()
    assert not phone.requests
    assert not Subscription.objects.exists()


def test_a_line_that_cannot_be_worded_holds_up_no_other(sara, phone, tell, wait, clock, caplog):
    clock.shift(1)
    services.post(Alarm, to=[sara.pk], about="faulty")
    wait()
    tell()
    wait()
    assert bodies(phone) == ["Inbox one"]
    assert "Cannot word" in caplog.text


def test_one_process_gets_a_delivery_and_another_takes_over_if_it_dies(
    service, sara, phone, tell, wait
):
    tell()
    queue.mark_due({sara.pk: True})
    mine, yours = (queue.due(service.host, most=8) for _ in range(2))
    assert (len(queue.claim(mine)), len(queue.claim(yours))) == (1, 0)
    wait(queue.CLAIM.seconds - 1)
    assert not phone.requests
    wait(1)
    assert bodies(phone) == ["Inbox one"]


def test_a_line_posted_during_a_request_follows_it(service, sara, phone, tell, wait):
    tell("one")
    queue.mark_due({sara.pk: True})
    (delivery,) = queue.claim(queue.due(service.host, most=8))
    tell("two")
    wait()
    queue.settle(delivery, posting.Answer(posting.Outcome.SENT))
    wait(MINUTE)
    assert bodies(phone) == ["Inbox two"]


def test_posting_a_line_makes_no_query_for_push(phone, tell):
    with CaptureQueriesContext(connection) as queries:
        tell()
    assert not [query for query in queries if Subscription._meta.db_table in query["sql"]]


def test_a_site_with_no_subscriptions_is_looked_at_once_a_minute(
    service, wait, monkeypatch, settings
):
    ran, run = [], lanes.Lane.run
    monkeypatch.setattr(lanes.Lane, "run", lambda *given: ran.append(given) or run(*given))
    for _ in range(11):
        wait(10)
    assert len(ran) == 2
    settings.PUBLIC_URL = ""
    wait(HOUR)
    assert len(ran) == 2
