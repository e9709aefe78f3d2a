from datetime import timedelta

import pytest
from django.utils import timezone, translation

from accounts import services as accounts
from accounts import user_data
from accounts.models import BlockedWord, User
from games.chat import services as chat
from games.matches import leaving, tables
from games.matches.refusals import NotSeated
from games.models import ChatMessage
from khouki_site.common.refusals import Invalid, NotAllowed, TooFast
from tests.matches import as_user, dealt, people, person, waiting

pytestmark = pytest.mark.django_db


def seen_by(user, match):
    return [str(message) for message in chat.readable(place=match, user=user)]


def finish_matches(user, how_many):
    for rival in people(how_many):
        leaving.resign(match_id=dealt(user, rival).pk, user=rival)


def test_a_phrase_is_shown_in_each_readers_language():
    guest, other = accounts.create_guest(name="سارا"), person()
    match = dealt(guest, other)
    chat.say_phrase(place=match, user=guest, phrase="hello")
    assert seen_by(other, match) == ["سلام!"]
    with translation.override("en"):
        assert seen_by(other, match) == ["Hello!"]


def test_typing_takes_an_account():
    guest, other = accounts.create_guest(name="سارا"), person()
    match = dealt(guest, other)
    with pytest.raises(NotAllowed):
        chat.say_text(place=match, user=guest, text="سلام")
    with pytest.raises(Invalid):
        chat.say_phrase(place=match, user=guest, phrase="anything")
    chat.say_text(place=match, user=other, text="خوش آمدی")
    assert seen_by(guest, match) == ["خوش آمدی"]


@pytest.mark.parametrize(
    ("public", "settings", "note"),
    [
        (True, ["safe", "off"], "Nobody else"),
        (True, ["safe", "all"], "Some players"),
        (True, ["all", "all"], None),
        (False, ["off", "off"], "Nobody else"),
        (False, ["safe", "safe"], None),
    ],
)
def test_a_writer_is_told_if_others_do_not_see_typed_messages(public, settings, note):
    finish_matches(writer := person(), 5)
    match = dealt(writer, *(person(chat=setting) for setting in settings), public=public)
    browser = as_user(writer)
    browser.cookies["django_language"] = "en"
    page = browser.get(f"/m/{match.code}/chat/").text
    assert note in page if note else "chat-readers" not in page


def test_in_public_typing_takes_five_finished_matches_and_is_seen_by_choice():
    writer, child, adult = person(), person(), person(chat="all")
    match = dealt(writer, child, adult, public=True)
    finish_matches(writer, 4)
    with pytest.raises(NotAllowed):
        chat.say_text(place=match, user=writer, text="چه خبر")
    finish_matches(writer, 1)
    chat.say_text(place=match, user=writer, text="چه خبر")
    assert [seen_by(user, match) for user in (writer, child, adult)] == [["چه خبر"], [], ["چه خبر"]]


def test_spectators_blockers_and_those_who_turned_it_off_see_nothing():
    talker, blocker, quiet, spectator = person(), person(), person(chat="off"), person()
    match = dealt(talker, blocker, quiet)
    accounts.set_blocked(user=blocker, other=talker, blocked=True)
    chat.say_phrase(place=match, user=talker, phrase="laugh")
    assert [len(seen_by(user, match)) for user in (talker, blocker, quiet, spectator)] == [
        1,
        0,
        0,
        0,
    ]
    with pytest.raises(NotSeated):
        chat.say_phrase(place=match, user=spectator, phrase="hello")


@pytest.mark.parametrize("text", ["", "\u200c\u200f ", "س" * 201])
def test_a_message_has_one_to_two_hundred_characters(text):
    users = people(2)
    with pytest.raises(Invalid):
        chat.say_text(place=dealt(*users), user=users[0], text=text)


def test_the_word_list_sees_through_spelling_and_endings_but_spares_other_words():
    for word in ("خر", "احمق", "بی‌شعور", "idiot", "poop"):
        BlockedWord.objects.create(word=word)
    rude = ["اي خـر!", "خ.ر", "خیلی احمقی", "بی شعوری", "احححمق", "احمق‌ها", "Idiots", "pooooop"]
    rude += ["احمقان", "احمقای"]
    kind = ["خرگوش", "رفتم خرید", "pop", "idiom"]
    assert [text for text in rude + kind if BlockedWord.objects.found_in(text)] == rude


def test_a_double_tap_says_a_phrase_once(time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    sara, nima = people(2)
    match = dealt(sara, nima)
    for user in (sara, sara, nima):
        chat.say_phrase(place=match, user=user, phrase="hello")
    assert ChatMessage.objects.count() == 2
    time_machine.shift(2)
    chat.say_phrase(place=match, user=sara, phrase="hello")
    assert ChatMessage.objects.count() == 3


def test_messages_are_rate_limited(time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    users = people(2)
    match = dealt(*users)
    for phrase in ("hello", "luck", "hello", "luck", "hello"):
        chat.say_phrase(place=match, user=users[0], phrase=phrase)
    with pytest.raises(TooFast):
        chat.say_text(place=match, user=users[0], text="سلام")
    assert ChatMessage.objects.count() == 5


def test_chat_is_kept_for_the_stated_time(time_machine):
    guest = accounts.create_guest(name="سارا")
    match = waiting(guest)
    chat.say_phrase(place=match, user=guest, phrase="hello")
    tables.leave(match_id=match.pk, user=guest)
    for days, kept in [(29, True), (2, False)]:
        time_machine.move_to(timezone.now() + timedelta(days=days))
        user_data.clear_old_rows()
        assert ChatMessage.objects.exists() == kept


def test_whoever_has_turned_chat_off_cannot_speak():
    silent = person(chat=User.Chat.OFF)
    with pytest.raises(NotAllowed):
        chat.say_phrase(place=dealt(silent, person()), user=silent, phrase="hello")


def test_a_tables_chat_closes_an_hour_after_the_end(time_machine):
    sara, nima = people(2)
    match = dealt(sara, nima)
    leaving.resign(match_id=match.pk, user=nima)
    match.refresh_from_db()
    time_machine.move_to(match.ended_at + timedelta(minutes=59))
    chat.say_phrase(place=match, user=sara, phrase="hello")
    time_machine.shift(timedelta(minutes=2))
    with pytest.raises(NotAllowed):
        chat.say_phrase(place=match, user=sara, phrase="hello")
