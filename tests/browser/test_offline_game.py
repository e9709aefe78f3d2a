"""Matches that the browser referees by itself."""

import json
from io import StringIO

import pytest
from django.core.management import call_command
from playwright.sync_api import expect

from accounts.services import create_guest
from games.models import Match
from games.rules.reader import record_from_json
from tests.browser.axe import violations
from tests.browser.offline import (
    SAVE_NEAR_THE_END,
    go_offline,
    pass_the_phone_round,
    save_match,
    saved_match,
    seat_people,
    with_modules,
    with_worker,
)
from tests.browser.playing import (
    HURRIED,
    action,
    hand_on,
    has_turn,
    make_move,
    moves_made,
    play,
    table,
)
from tests.servers import ROOT, eventually

FAMILY = ["بابا", "نیلو", "<i>مادربزرگ"]
NO_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError") } });
}"""
FULL_STORAGE = (
    "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }"
)


def position_on(page):
    """Once it is the player's turn, so that nothing is about to change."""
    eventually(lambda: has_turn(page))
    pigs = page.eval_on_selector_all("[data-pig]", "all => all.map(pig => pig.className)")
    return moves_made(page), pigs, page.inner_text(".seats"), hand_on(page)


def against_a_bot(phone, turns=0, **options):
    page = phone("/offline/", **options)
    action(page, "play-bot").tap()
    play(page, turns=turns)
    return page


def checked_record(page, folder):
    with page.expect_download() as download:
        action(page, "save-record").tap()
    download.value.save_as(file := folder / download.value.suggested_filename)
    call_command("check_record", file, stdout=(printed := StringIO()))
    return json.loads(printed.getvalue())


def test_a_bot_is_played_to_the_end_across_a_reload_and_watched_later(phone, server, tmp_path):
    page = with_worker(phone, "/")
    go_offline(page, server)
    page.goto("/")
    page.check("[name=level][value=expert]")
    action(page, "play-bot").tap()
    play(page, turns=2)
    before = position_on(page)
    assert violations(page) == []

    page.reload()
    assert position_on(page) == before
    play(page)
    assert violations(page) == []
    reached = checked_record(page, tmp_path)
    assert reached["moves"] == moves_made(page)
    assert str(reached["winner"]) == page.get_attribute(".seat.won", "data-seat")
    expect(page.locator("#outcome")).to_have_class("won" if reached["winner"] == 0 else "lost")

    page.tap("#watch")
    expect(page.locator("#toast")).to_be_visible()
    server.start()
    page.tap("#watch")
    page.wait_for_url("**/replays/open/")
    page.tap("#last")
    expect(table(page)).to_have_attribute("data-move", str(reached["moves"]))
    assert not Match.objects.exists()


@pytest.mark.parametrize("ruleset", ["classic", "pretty"])
def test_three_people_play_on_one_phone(phone, server, ruleset):
    page = with_worker(phone, "/", script=HURRIED)
    go_offline(page, server)
    page.goto("/play/phone/")
    expect(page.locator("#one-phone")).to_be_visible()
    page.goto("/")
    seat_people(page, FAMILY, ruleset)
    pass_the_phone_round(page)

    record = record_from_json(saved_match(page))
    assert (record.ruleset.name, [one.name for one in record.players]) == (ruleset, FAMILY)
    expect(page.locator("#outcome")).to_contain_text(FAMILY[record.replay().winner])
    action(page, "rematch").tap()
    expect(action(page, "reveal")).to_be_visible()
    assert moves_made(page) == 0

    page.tap(".bar [data-to-start]")
    action(page, "play-bot").tap()
    play(page, turns=1)  # With no cover left over.


def test_the_cover_comes_back_after_a_move_a_reload_back_and_putting_the_phone_down(phone):
    page = phone("/offline/")
    seat_people(page, FAMILY)

    def put_down():
        page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    def back_and_on():
        page.go_back()
        assert hand_on(page) == []
        action(page, "continue").tap()

    for cover_again in (lambda: make_move(page), page.reload, back_and_on, put_down):
        action(page, "reveal").tap()
        expect(page.locator("[data-card]")).to_have_count(3)
        game = record_from_json(saved_match(page)).replay()
        assert hand_on(page) == list(game.hands[game.turn])
        cover_again()
        expect(action(page, "reveal")).to_be_visible()
        assert hand_on(page) == []


@pytest.mark.parametrize(
    ("names", "ruleset", "reason"),
    [
        (["Sara", " \u200c\u200f "], "classic", "Type 2 to 6 names"),
        (["علی  کوچولو", "علي‌كوچولو"], "classic", "has this name"),
        (["Sara", "sara "], "classic", "has this name"),
        (list("abcde"), "pretty", "room for fewer players"),
    ],
)
def test_names_that_will_not_do_are_explained_and_kept(phone, names, ruleset, reason):
    page = phone("/offline/", language="en")
    seat_people(page, names, ruleset)
    expect(page.locator("#bad-names")).to_contain_text(reason)
    expect(page.locator("#bad-names")).to_be_in_viewport()
    expect(page.locator("#name2")).to_have_value(names[1])
    expect(page.locator("#name2[aria-invalid=true]")).to_have_count(int(reason == "has this name"))


def test_a_match_outlives_the_browser(phone):
    page = against_a_bot(phone, turns=2)
    before = position_on(page)
    assert position_on(phone("/offline/", storage_state=page.context.storage_state())) == before


@pytest.mark.parametrize(
    "file",
    sorted(ROOT.glob("tests/releases/*/offline-match.json")),
    ids=lambda file: file.parent.name,
)
def test_a_match_that_a_release_saved_plays_on(phone, file):
    page, saved = phone("/robots.txt", script=HURRIED), json.loads(file.read_text("utf-8"))
    save_match(page, saved)
    page.goto("/offline/")
    pass_the_phone_round(page)
    assert saved_match(page)["moves"][: len(saved["moves"])] == saved["moves"]


def test_two_tabs_show_one_match(phone):
    page = against_a_bot(phone, turns=1)
    position_on(page)
    other = page.context.new_page()
    other.goto("/offline/")
    play(other, turns=1)
    eventually(lambda: position_on(page) == position_on(other))


def test_a_new_game_asks_before_it_replaces_an_unfinished_one(phone):
    page = against_a_bot(phone, turns=1)
    position_on(page)
    deck = saved_match(page)["deck"]
    page.go_back()
    page.once("dialog", lambda dialog: dialog.dismiss())
    action(page, "play-bot").tap()
    assert saved_match(page)["deck"] == deck
    page.once("dialog", lambda dialog: dialog.accept())
    action(page, "play-bot").tap()
    expect(table(page)).to_be_visible()
    assert saved_match(page)["deck"] != deck


@pytest.mark.parametrize("script", [NO_STORAGE, FULL_STORAGE], ids=["blocked", "full"])
def test_with_no_storage_it_plays_and_says_that_nothing_is_kept(phone, script):
    page = against_a_bot(phone, turns=2, script=script)
    expect(page.locator("#not-kept")).to_be_visible()
    before = position_on(page)
    page.go_back()
    page.tap("#language")
    page.tap("#language")
    action(page, "continue").tap()
    assert position_on(page) == before


def test_a_damaged_match_gives_a_message_and_a_new_game(phone):
    page = against_a_bot(phone, turns=2)
    position_on(page)
    good = saved_match(page)
    expect(page.locator("#not-kept")).to_be_hidden()
    first, *later = good["moves"]
    damaged = [
        *("", "null", "[]", "7", json.dumps(good)[:-40]),
        *({**good, key: None} for key in good),
        *({**good, key: "x"} for key in good),
        {**good, "version": 9},
        {**good, "first": 2},
        {**good, "deck": good["deck"][1:]},
        {**good, "deck": ["bird", *good["deck"][1:]]},
        {**good, "players": good["players"] * 4},
        {**good, "players": [{"name": "a"}, {"name": "b", "bot": "constructor"}]},
        {**good, "players": [{"name": "a"}, {"name": 7}]},
        {**good, "players": [{"name": "a", "bot": "easy"}] * 2},
        {**good, "moves": later},
        {**good, "moves": [{"seat": first["seat"], "play": "door", "target": [0, 9]}]},
        {**good, "moves": [None]},
    ]
    for record in damaged:
        save_match(page, record)
        page.reload()
        expect(page.locator("#damaged"), str(record)).to_be_visible()
    assert violations(page) == []
    action(page, "play-bot").tap()
    play(page, turns=1)


def test_a_match_that_this_release_cannot_read_is_left_for_the_one_that_can(phone):
    page = against_a_bot(phone, turns=1)
    position_on(page)
    save_match(page, newer := {**saved_match(page), "version": 9})
    page.reload()
    expect(page.locator("#damaged")).to_be_visible()
    assert saved_match(page) == newer


def test_a_late_answer_to_watching_does_not_interrupt_the_next_game(phone):
    page, held = with_modules(phone("/offline/")), []
    page.evaluate(SAVE_NEAR_THE_END, ["classic", [{"name": "a"}, {"name": "b"}], True])
    page.reload()
    page.route("**/replays/open/", lambda route: held.append(route))
    page.tap("#last-result")
    page.tap("#watch")
    expect(page.locator("#watch")).to_be_disabled()
    action(page, "rematch").tap()
    with page.expect_response("**/replays/open/"):
        held[0].continue_()
    action(page, "reveal").tap()
    assert len(held) == 1


def test_deleting_an_account_forgets_the_match(phone):
    page = against_a_bot(phone, user=create_guest())
    page.goto("/accounts/delete/")
    assert saved_match(page)
    page.check("[name=sure]")
    page.tap("#deletion [type=submit]")
    expect(page.locator(".note.success")).to_be_visible()
    page.wait_for_load_state()
    assert page.evaluate("localStorage['offline-match']") is None


def test_the_language_and_the_switches_change_with_no_server_and_are_kept(phone, server):
    page = with_worker(phone, "/offline/")
    go_offline(page, server)
    page.check("[name=level][value=normal]")
    page.tap("#language")
    action(page, "play-bot").tap()
    page.tap("#sound")
    page.tap("[data-opens=menu-sheet]")
    page.tap("#pace")
    page.tap("#bot-remarks")

    for _ in range(2):
        expect(page.locator("html")).to_have_attribute("dir", "ltr")
        expect(page.locator(".seats")).to_contain_text("Bot Hazel")
        expect(page.locator(".hint")).to_contain_text("card")
        expect(page).to_have_title("Your turn! · Play offline · Khouki")
        expect(page.locator("#sound")).to_have_attribute("aria-pressed", "false")
        expect(page.locator("#pace")).to_have_attribute("aria-pressed", "true")
        expect(page.locator("#remark")).to_be_hidden()
        page.reload()


def test_a_match_by_keyboard_with_the_tables_animations(phone):
    page = phone("/offline/", language="en", reduced_motion="no-preference")
    action(page, "play-bot").press("Enter")
    expect(page.locator("[data-card]").first).to_be_focused()
    page.evaluate("""new MutationObserver(() => { window.wasAnimated = true })
      .observe(document.querySelector(".effects"), { childList: true })""")
    play(page, press=lambda element: element.press("Enter"), turns=2)
    assert page.evaluate("window.wasAnimated")
    expect(page.locator("#announcer")).to_contain_text("Bot Fluffy")


def test_each_ruleset_gets_its_own_words_and_rules_in_one_visit(phone):
    page = phone("/offline/", language="en")
    page.tap("#other-games summary")
    for ruleset, pigs in (("pretty", 3), ("classic", 5)):
        page.check(f"#bot-options [value={ruleset}]")
        action(page, "play-bot").tap()
        expect(page.locator("[data-seat='0'] .pig")).to_have_count(pigs)
        expect(page.locator("#coach")).to_be_visible(visible=ruleset == "pretty")
        expect(page.locator("#guide #pretty")).to_have_count(int(ruleset == "pretty"))
        expect(page.locator("#words[data-aim-bird]")).to_have_count(int(ruleset == "pretty"))
        page.go_back()
    assert page.evaluate("localStorage['taught:pretty']") is None


def test_the_single_file_plays_from_disk_with_every_request_refused(phone, chromium, tmp_path):
    online = phone("/offline/")
    with online.expect_download() as download:
        online.tap("#single-file")
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    assert file.name == "khouki.html"

    with chromium.new_context(has_touch=True, offline=True, reduced_motion="reduce") as context:
        faults = []
        context.on("request", lambda request: faults.append(request.url))
        context.on("console", lambda said: said.type == "error" and faults.append(said.text))
        context.on("weberror", lambda error: faults.append(error.error.stack))
        page = context.new_page()
        page.goto(file.as_uri())
        expect(page.locator("#site")).to_have_text(online.url.removesuffix("offline/"))
        assert page.evaluate("document.querySelector('#rules use').getBBox().width") > 0
        assert page.evaluate("document.fonts.load('1em Vazirmatn').then(all => all.length)")
        page.tap("#language")
        page.tap("#other-games summary")
        for value in ("expert", "pretty"):
            page.check(f"#bot-options [value={value}]")
        action(page, "play-bot").tap()
        play(page, turns=1)
        page.reload()
        expect(page.locator(".seats")).to_contain_text("Bot Maestro")
        play(page)
        expect(page.locator("#watch")).to_be_hidden()
        assert checked_record(page, tmp_path)["moves"] == moves_made(page)
        assert set(faults) == {file.as_uri()}
