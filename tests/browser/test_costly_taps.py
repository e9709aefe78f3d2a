"""A tap that would cost more than it says asks first, and a page does not say what is not so."""

from django.urls import reverse
from playwright.sync_api import expect

from accounts.models import Block
from accounts.services import create_guest
from games.friends import invitations, selectors
from games.matches import tables
from games.moderation.models import Action
from tests.browser.playing import action, make_move
from tests.friends import befriend, invited_to_a_room
from tests.games.moderation.scenes import administrator, appealed, decide, sanctioned
from tests.games.tournaments.evenings import guests, opened
from tests.matches import dealt, idle_move, on_turn, people, person, quick, run_out, step, waiting
from tests.servers import eventually


def answer(page, tapped, *, yes):
    """Tap, answer the browser's question, and return its words."""
    asked = []

    def reply(dialog):
        asked.append(dialog.message)
        dialog.accept() if yes else dialog.dismiss()

    page.once("dialog", reply)
    tapped.tap()
    eventually(lambda: page.wait_for_timeout(20) or asked)
    return asked[0]


def test_accepting_an_invitation_during_a_rated_match_asks_first(phone):
    sara = person()
    rated = quick(sara, person())
    page = phone(rated.get_absolute_url(), sara, language="en", rough=True)
    invited = invited_to_a_room(befriend(sara), sara)

    assert "Your clock keeps running" in answer(page, action(page, "accept"), yes=False)
    assert rated.code in page.url
    assert not invited.members.of(sara).exists()

    answer(page, action(page, "accept"), yes=True)
    page.wait_for_url(f"**{invited.get_absolute_url()}")
    assert invited.members.of(sara).exists()


def test_every_way_off_a_timed_table_asks_first(phone):
    sara = person()
    elsewhere = waiting(sara, size=3)
    invitations.invite(match=elsewhere, host=sara, player=(friend := befriend(sara)))
    timed = dealt(sara, person(), clock=60)
    tables.join(match_id=elsewhere.pk, user=friend)
    page = phone(timed.get_absolute_url(), sara, language="en", rough=True)

    for way in (action(page, "open"), page.get_by_label("Home")):
        assert "Your clock keeps running" in answer(page, way, yes=False)
        assert timed.code in page.url
    answer(page, action(page, "open"), yes=True)
    page.wait_for_url(f"**{elsewhere.get_absolute_url()}")


def test_a_table_with_no_clock_is_left_without_a_question(phone):
    sara = person()
    page = phone(dealt(sara, person()).get_absolute_url(), sara)
    invited = invited_to_a_room(befriend(sara), sara)
    action(page, "accept").tap()
    page.wait_for_url(f"**{invited.get_absolute_url()}")


def test_block_on_a_profile_says_that_it_ends_a_friendship(phone):
    sara = person()
    nima = befriend(sara)
    page = phone(f"/players/{nima.username}/", sara, language="en")
    page.tap("#block summary")
    expect(page.get_by_text("If you are friends, that ends")).to_be_visible()
    assert not Block.objects.exists()

    action(page, "block").tap()
    expect(action(page, "unblock")).to_be_visible()
    assert not selectors.are_friends(sara, nima)


def test_a_move_whose_answer_is_lost_is_not_said_to_have_failed(phone):
    users = people(2)
    match = dealt(*users)
    page = phone(match.get_absolute_url(), users[0], rough=True, script="delete window.WebSocket")
    page.route("**/move/", lambda route: (route.fetch(), route.abort()))
    make_move(page)
    assert page.locator("#toast").is_hidden()


def test_the_table_says_why_the_clock_is_short_after_coming_back(phone):
    sara, *others = people(3)
    match = dealt(sara, *others, clock=60)
    while not match.seats.get(user=sara).has_left:
        run_out(match) if on_turn(match).user == sara else step(match, idle_move(match))
    page = phone(match.get_absolute_url(), sara, language="en")
    expect(page.locator("#panel")).to_contain_text("only 10 seconds")

    action(page, "come-back").tap()
    expect(page.locator(".hand")).to_be_visible()
    while on_turn(match).user != sara:
        step(match, idle_move(match))
    expect(page.locator(".hint")).to_have_text("Late 3 times, so less time now.")


def test_the_home_page_follows_the_players_matches(phone):
    sara, nima = people(2)
    match = waiting(nima, sara)
    page = phone("/", sara)
    expect(page.locator("#own-matches")).to_be_visible()
    tables.remove(match_id=match.pk, user=nima, seat_id=match.seats.last().pk)
    expect(page.locator("#own-matches")).to_have_count(0)


def test_an_open_appeal_page_shows_the_answer(phone):
    case = appealed(sanctioned(sara := person()))
    page = phone(reverse("sanctions"), sara, language="en")
    expect(page.locator("main")).to_contain_text("waiting for a moderator")
    decide(administrator(), case, Action.LIFT)
    expect(page.locator("main")).to_contain_text("The answer to your appeal")


def test_a_guest_who_types_their_own_name_on_a_new_phone_is_offered_their_place(phone):
    page = phone(
        opened(*guests(2), create_guest(name="Ava")).get_absolute_url(), language="en", rough=True
    )
    page.fill("#guest-name", "Ava")
    action(page, "join").tap()
    expect(page.get_by_role("button", name="Ask for my place back")).to_be_in_viewport()
    expect(page.locator("#claimed option:checked")).to_have_text("Ava")
