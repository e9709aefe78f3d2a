from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect

from accounts.services import create_guest
from games.matches import handovers, tables
from games.models.time_controls import DAY
from games.rules import PRETTY
from tests.browser.playing import action, table
from tests.matches import dealt, now_at, people, person, waiting

UNCOVERED = """controls => controls.every((control) => {
  const { x, y, width, height } = control.getBoundingClientRect();
  const layers = document.elementsFromPoint(x + width / 2, y + height / 2);
  const top = layers.find((layer) => !layer.matches(".shield"));
  return !top || control.contains(top);
})"""
HOLD_POSTS_ANSWER = """() => document.addEventListener("htmx:beforeSend", ({ detail }) => {
  if (detail.requestConfig.verb !== "post" || !detail.elt.matches("form")) return;
  const hold = (event) => {
    event.stopImmediatePropagation();
    window.answer = () => detail.xhr.dispatchEvent(new Event("load"));
  };
  const { onload } = detail.xhr;
  detail.xhr.onload = null;
  detail.xhr.addEventListener("load", hold, { once: true });
  detail.xhr.onload = onload;
}, true)"""


def test_a_seat_request_covers_nothing_and_goes_to_the_host_when_its_owner_leaves(phone):
    host, friend = person(), create_guest(name="سارا")
    match = dealt(host, friend)
    hosts, friends = (phone(match.get_absolute_url(), user) for user in (host, friend))
    expect(hosts.locator("#presence")).to_have_attribute("data-away", "")
    seat = now_at(match).seats[1]
    handovers.ask_for_seat(match_id=match.pk, user=create_guest(), seat_id=seat.pk)

    expect(friends.locator("#seat-requests")).to_be_in_viewport(ratio=0.999)
    assert friends.eval_on_selector_all("[data-card], [data-pig], .bar button:visible", UNCOVERED)
    expect(friends.locator("[name=approve][value=yes]")).to_be_hidden()
    expect(hosts.locator("[name=approve]")).to_have_count(0)

    friends.goto("about:blank")
    hosts.tap("#seat-requests")
    hosts.tap("[name=approve][value=no]")
    expect(hosts.locator("#seat-requests")).to_have_count(0)


def test_a_removal_is_undone_and_a_deal_with_empty_seats_asks_first_whoever_deals(phone):
    host, sara = people(2)
    match = waiting(host, sara, size=4)
    hosts, saras = (phone(match.get_absolute_url(), user) for user in (host, sara))
    assert hosts.eval_on_selector_all("[name=level]", UNCOVERED)
    action(hosts, "remove").tap()
    action(hosts, "readmit").tap()
    action(saras, "join").tap()

    expect(hosts.locator("[data-seat]")).to_have_count(2)
    action(hosts, "start").tap()
    expect(action(hosts, "confirm")).to_be_in_viewport()
    assert now_at(match).match.is_waiting

    hosts.goto("about:blank")
    action(saras, "start").tap()
    action(saras, "confirm").tap()
    expect(table(saras)).to_have_attribute("data-state", "playing")


def test_without_websockets_a_refusal_outlasts_the_reload_that_a_new_guest_brings(phone):
    match = dealt(person(), create_guest(name="Sara"), public=True)
    page = phone(None, language="en", rough=True)
    page.route_web_socket("**", lambda socket: socket.close())
    owner = phone(match.get_absolute_url(), now_at(match).seats[1].user)
    expect(owner.locator("#presence")).to_have_attribute("data-away", "0")
    page.goto(match.get_absolute_url())
    page.tap("#reclaim summary")
    page.tap("#reclaim button")
    expect(page.locator("body")).not_to_have_attribute("data-user", "")
    expect(page.locator("#toast")).to_contain_text("still connected")


def test_a_new_guest_gets_their_seat_when_the_tables_update_outruns_the_answer(phone):
    match = waiting(person(), size=2)
    page = phone(match.get_absolute_url())
    page.evaluate(HOLD_POSTS_ANSWER)
    # A panel that is asked for before the answer's cookie has come reloads the page by itself.
    held = []
    page.route("**/panel/", lambda route: held.append(route), times=1)
    page.fill("[name=name]", "Kian")
    with page.expect_request("**/panel/"):
        action(page, "join").tap()
    page.wait_for_function("() => window.answer")
    held[0].continue_()
    expect(page.locator("#join")).to_have_count(0)

    page.evaluate("answer()")

    expect(table(page)).to_have_attribute("data-me", "1")


@pytest.mark.parametrize("reloads", [False, True])
def test_a_new_guest_whose_answer_is_lost_gets_their_seat(phone, reloads):
    match = waiting(person(), size=2)
    page = phone(match.get_absolute_url(), rough=True)

    def lose_the_answer(route):
        sent = route.request
        headers = {
            name: sent.header_value(name) for name in ("Cookie", "X-CSRFToken", "HX-Request")
        }
        urlopen(Request(sent.url, sent.post_data_buffer, headers)).close()
        route.abort()

    page.route("**/join/", lose_the_answer)
    if reloads:
        page.route("**/panel/", lambda route: route.abort())
    page.fill("[name=name]", "Kian")
    action(page, "join").tap()
    if reloads:
        expect(page.locator("[data-seat]")).to_have_count(2)
        page.reload()

    expect(table(page)).to_have_attribute("data-me", "1")


def test_a_double_tap_on_deal_at_the_screens_edge_does_not_confirm_it(phone):
    host, sara = people(2)
    match = waiting(host, sara, size=6, public=True, clock=30)
    page = phone(match.get_absolute_url(), host, viewport={"width": 360, "height": 480})
    action(page, "start").evaluate("button => button.scrollIntoView({ block: 'end' })")
    box = action(page, "start").bounding_box()
    finger = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    page.touchscreen.tap(*finger)
    expect(action(page, "confirm")).to_be_in_viewport(ratio=0.99)

    confirm = action(page, "confirm").bounding_box()
    assert not confirm["y"] <= finger[1] <= confirm["y"] + confirm["height"]


def test_the_last_to_leave_is_asked_before_the_table_closes(phone):
    match = waiting(host := person(), clock=DAY)
    page = phone(match.get_absolute_url(), host, language="en")
    page.get_by_text("Leave the table").tap()
    expect(page.get_by_text("its link will stop working")).to_be_in_viewport()
    assert now_at(match).match.is_waiting
    action(page, "leave").tap()
    expect(page.locator(".home")).to_be_visible()


def test_a_change_of_ruleset_keeps_the_name_that_is_being_typed(phone):
    match = waiting(host := person(), clock=DAY)
    page = phone(match.get_absolute_url())
    page.fill("[name=name]", "Kia")
    tables.set_ruleset(match_id=match.pk, user=host, ruleset=PRETTY)
    expect(page.locator("link[href*='css/pretty']")).to_have_count(1)
    expect(page.locator("[name=name]")).to_have_value("Kia")


def test_only_someone_who_is_offline_is_called_so(phone):
    host, other = people(2)
    match = waiting(host, other, size=3, public=True)
    page = phone(match.get_absolute_url(), host)
    tag = page.locator("[data-seat='1'] .away")
    expect(tag).to_be_visible()

    phone(match.get_absolute_url(), other)

    expect(tag).to_be_hidden()
