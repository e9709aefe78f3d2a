"""Sending from a real server."""

from django.utils import timezone

from games.inbox import services
from games.inbox.kinds import bidi_isolated
from games.moderation.inbox_kinds import ReportHandled
from games.push import keys, queue
from games.push.models import Subscription
from games.rules import move_to_json
from tests.daemons import eventually
from tests.friends import befriend
from tests.matches import dealt, idle_move, on_turn, person
from tests.probes import ask
from tests.push_service import HANG, PushService
from tests.pushing import subscribed
from tests.servers import session_of


def zone_where_it_is_noon():
    return f"Etc/GMT{timezone.now().hour - 12:+d}"


def test_a_service_that_hangs_holds_up_neither_a_move_nor_another_service(
    serve, service, certificate, settings
):
    users = [person(language="en") for _ in range(20)]  # More than the lanes have threads.
    service.answer_with(HANG)
    with PushService(certificate) as healthy:
        settings.PUSH_SERVICES = [service.host, healthy.host]
        for user in users:
            subscribed(service, user, zone=zone_where_it_is_noon())
        phone = subscribed(healthy, users[-1], zone=zone_where_it_is_noon())
        services.post(ReportHandled, to=[user.pk for user in users], about="report")
        queue.mark_due({user.pk: True for user in users})
        match = dealt(*users[:2])
        server = serve(
            KHOUKI_PUBLIC_URL=settings.PUBLIC_URL,
            KHOUKI_PUSH_SERVICES=",".join(settings.PUSH_SERVICES),
        )
        eventually(lambda: service.requests and phone.requests)

    assert [message["body"] for message in phone.messages] == [
        "Your report was handled. Thank you!"
    ]
    assert phone.requests[0].claims(keys.public_key())["aud"] == f"https://{healthy.host}"
    socket = server.socket(match, on_turn(match).user, origin=settings.PUBLIC_URL)
    socket.table_at(0)
    socket.send({"number": 0, "move": move_to_json(idle_move(match))})
    socket.table_at(1)
    socket.close()
    assert not Subscription.objects.filter(failures__gt=0), "The move waited for a timeout."


def test_an_invitation_reaches_a_friend_who_has_no_page_open(serve, service, settings):
    nima = befriend(sara := person("Sara"), person(language="en"))
    phone = subscribed(service, nima, zone=zone_where_it_is_noon())
    server = serve(KHOUKI_PUBLIC_URL=settings.PUBLIC_URL, KHOUKI_PUSH_SERVICES=service.host)
    proxied = {"X_Forwarded_Proto": "https", "Origin": settings.PUBLIC_URL}
    answer = ask(server, f"/friends/{nima.pk}/invite/", {}, session=session_of(sara), **proxied)
    assert answer.status == 302
    (message,) = eventually(lambda: phone.messages)
    assert message["body"] == f"{bidi_isolated('Sara')} invites you to play: Classic, No clock."
    assert message["url"] == "/inbox/"
