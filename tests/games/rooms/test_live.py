"""A room's socket and poll."""

from accounts.models import Block
from games.chat import services as chat
from games.live.visits import visits
from games.rooms import hosting, membership
from games.rules import move_to_json
from tests.live import losing_messages
from tests.matches import as_user, now_at, on_turn, people, person, sensible_move, step
from tests.rooms import deal, fresh, gathered, member, roster


def test_a_page_hears_of_arrivals_chat_and_the_deal(live):
    host, other = people(2)
    room = gathered(host)
    page, visitor = live.open(room, host), live.open(room)

    membership.enter(room_id=room.pk, user=other)
    chat.say_phrase(place=room, user=other, phrase="hello")
    live.settle()
    assert page.saw("data-stamp-room")[-1] == str(fresh(room).version)
    assert (page.saw("data-stamp-talk")[-1], visitor.saw("data-stamp-talk")[-1]) == ("2", "0")

    match = deal(room, host)
    live.settle()
    assert page.saw("data-scene")[-1] == f"{match.code}.member"
    assert visitor.saw("data-scene")[-1] == f"{match.code}.visitor"


def test_a_move_goes_by_the_rooms_socket_and_reaches_the_others(live):
    users = people(2)
    match = deal(room := gathered(*users), users[0])
    mover, watcher = live.open(room, on_turn(match).user), live.open(room)

    mover.send({"number": 0, "move": move_to_json(sensible_move(now_at(match)))})

    assert watcher.saw("data-move") == ["0", "1"]


def test_a_move_before_the_deal_is_refused(live):
    page = live.open(gathered(host := person()), host)

    page.send({"number": 0, "move": {"play": "rain"}})

    assert 'id="refusal"' in "".join(page.heard)


def test_the_sweep_makes_up_for_a_lost_message(live):
    room = gathered(host := person())
    page = live.open(room, host)
    with losing_messages():
        membership.enter(room_id=room.pk, user=person())
    live.settle()
    assert page.saw("data-stamp-talk") == ["0"]

    live.sweep()

    assert page.saw("data-stamp-talk") == ["0", "1"]


def test_locking_the_room_shuts_an_open_page_out_of_the_game(live):
    users = people(2)
    match = deal(room := gathered(*users), users[0])
    visitor = live.open(room)

    hosting.set_locked(room_id=room.pk, user=users[0], locked=True)
    step(match)
    live.settle()

    assert visitor.saw("data-scene")[-1] == "door"
    assert visitor.saw("data-move") == ["0"]
    assert match.code not in "".join(live.open(room).heard)


def test_the_removed_and_the_blocked_are_sent_nothing_of_the_game(live):
    host, other, removed, blocked = people(4)
    room = gathered(host, other, removed)
    hosting.remove(room_id=room.pk, user=host, member_id=member(room, removed).pk)
    Block.objects.create(blocker=other, blocked=blocked)
    match = deal(room, host)

    for user in (removed, blocked):
        polled = as_user(user).get(f"{room.get_absolute_url()}poll/").text
        for sent in (polled, "".join(live.open(room, user).heard)):
            assert 'data-scene="door"' in sent
            assert match.code not in sent
            assert "data-table" not in sent


def test_a_page_is_there_only_while_it_is_in_view(live):
    room = gathered(host := person(), present=False)
    page = live.open(room, host)

    def is_there():
        live.run(visits.report())
        return roster(room).is_there(roster(room).member_of(host))

    assert is_there()
    page.send({"ping": 1, "quiet": True})
    assert not is_there()
    page.send({"ping": 2, "quiet": False})
    assert is_there()
    page.close()
    assert not is_there()


def test_a_poll_is_unchanged_until_the_room_or_its_game_changes(db):
    users = people(2)
    match = deal(room := gathered(*users), users[0])
    browser, digests = as_user(users[0]), [""]

    def poll():
        answer = browser.get(f"{room.get_absolute_url()}poll/", {"have": digests[-1]})
        digests.append(answer["X-Digest"])
        return answer.status_code

    assert (poll(), poll()) == (200, 204)
    for change in (
        lambda: step(match),
        lambda: chat.say_phrase(place=room, user=users[1], phrase="hello"),
        lambda: hosting.set_locked(room_id=room.pk, user=users[0], locked=True),
    ):
        change()
        assert (poll(), poll()) == (200, 204)
