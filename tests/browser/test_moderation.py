from datetime import timedelta

import pytest
from playwright.sync_api import expect

from accounts.models import BlockedWord
from games.moderation.models import Action
from games.moderation.services import controls
from khouki_site.common.models import SiteControls
from tests.browser.axe import violations
from tests.browser.playing import action, make_move, table
from tests.games.moderation.scenes import (
    INSULT,
    administrator,
    appealed,
    moderator,
    quarrel,
    sanctioned,
)
from tests.matches import dealt, now_at, people, person


def decide_the_first_case(page, chosen):
    """Three taps."""
    page.tap("#queue li a")
    page.tap(f"[data-offer={chosen}] summary")
    page.tap(f"[data-offer={chosen}] [type=submit]")
    expect(page.locator(".note.success")).to_be_visible()


def test_an_insult_is_reported_muted_appealed_and_lifted_and_the_log_has_each_step(phone):
    rude, hurt = person("Rude"), person("Sara")
    path = dealt(rude, hurt).get_absolute_url()
    rudes, saras = phone(path, rude), phone(path, hurt)
    rudes.evaluate("window.neverReloaded = true")
    for page in (rudes, saras):
        page.tap("[data-opens=chat-sheet]")
    rudes.fill("#message", INSULT)
    rudes.tap("#composer button")

    saras.tap("#chat .reporting summary")
    action(saras, "report-message").tap()
    expect(saras.locator("#chat .note.success")).to_be_visible()
    giver, hearer = moderator("Omid"), moderator("Mina")
    omids = phone("/admin/", giver)
    decide_the_first_case(omids, "mute")

    expect(rudes.locator("#composer")).to_have_count(0)
    expect(rudes.locator("#strip")).to_contain_text("محرومیت از گفت‌وگو تا")
    assert rudes.locator("#strip").bounding_box()["height"] < 50
    expect(saras.locator("#chat")).not_to_contain_text(INSULT)
    saras.goto("/inbox/")
    expect(saras.locator("#lines")).to_contain_text("به گزارشت رسیدگی شد")

    appealing = phone(rudes.get_attribute("#strip a.button", "href"), rude)
    action(appealing, "appeal").tap()
    appealing.fill("[name=words]", "I am sorry")
    appealing.tap("main [type=submit]")
    expect(appealing.locator(".note.success")).to_be_visible()
    omids.reload()
    omids.tap("#queue li a")
    expect(omids.locator("#stand-back")).to_be_visible()
    minas = phone("/admin/", hearer)
    decide_the_first_case(minas, "lift")

    expect(rudes.locator("#composer")).to_be_visible()
    appealing.goto("/inbox/")
    expect(appealing.locator("#lines")).to_contain_text("جواب اعتراضت آمد")
    assert rudes.evaluate("window.neverReloaded")
    minas.goto("/admin/log/?q=rude")
    steps = minas.eval_on_selector_all("[data-entry]", "all => all.map(li => li.dataset.entry)")
    assert steps[::-1] == ["report", "hide", "mute", "appeal", "lift"]
    expect(minas.locator("[data-entry=mute]")).to_contain_text("Omid")
    expect(minas.locator("[data-entry=lift]")).to_contain_text("Mina")


def test_a_player_is_banned_at_a_table_of_three_and_the_match_goes_on(phone):
    rude, sara, nima = person("Rude"), person("Sara"), person("Nima")
    match = dealt(rude, sara, nima)
    rudes, saras, nimas = (phone(match.get_absolute_url(), user) for user in (rude, sara, nima))
    saras.tap("[data-opens=menu-sheet]")
    saras.locator("#menu .reporting summary").first.tap()
    saras.tap("#menu [open] [value=stalling]")
    expect(saras.locator("#menu .note.success")).to_be_visible()
    saras.keyboard.press("Escape")

    decide_the_first_case(phone("/admin/", moderator()), "ban")

    expect(rudes.locator("#strip")).to_contain_text("محرومیت از بازی تا")
    expect(rudes.locator("[data-card]")).to_have_count(0)
    for moves, page in enumerate((saras, nimas), start=1):
        expect(table(page)).to_have_attribute("data-move", str(moves))
        make_move(page)
    expect(table(saras)).to_have_attribute("data-move", "4")
    assert now_at(match).moved_by == ("bot", "", "", "bot")


def test_the_pages_fit_a_phone_and_have_no_serious_accessibility_fault(phone):
    case = quarrel(text="x" * 200)
    sanction = sanctioned(case.subject, Action.WARN)
    staff = ["", f"cases/{case.pk}/", f"cases/{appealed(sanction).pk}/", "log/", "words/"]
    staff += ["controls/", "second-factor/", "handbook/"]
    visits = [
        (administrator(), [f"/admin/{path}" for path in staff], "light"),
        (moderator(), [case.get_absolute_url()], "dark"),
        (case.subject, ["/sanctions/", f"/report/{person().pk}/"], "light"),
    ]

    for user, paths, scheme in visits:
        page = phone(None, user, color_scheme=scheme)
        for path in paths:
            assert page.goto(path).ok
            faults = violations(page)
            serious = [fault for fault in faults if fault["impact"] in ("serious", "critical")]
            assert [(fault["id"], fault["nodes"][0]["html"]) for fault in serious] == [], path
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, path


@pytest.mark.parametrize("script", [None, "delete window.WebSocket"], ids=["socket", "polling"])
def test_a_site_notice_comes_to_an_open_table_and_goes_again(phone, script):
    muted, staff = sanctioned(person()).user, administrator()
    path = dealt(muted, person()).get_absolute_url()
    pages = [phone(path, user, script=script) for user in (muted, None)]
    switches = {"staff": staff, "registration_closed": False, "matches_paused": False}

    controls.set_controls(notice="Back at nine", **switches)
    for page in pages:
        expect(page.get_by_text("Back at nine")).to_be_visible()
    controls.set_controls(notice="", **switches)
    for page in pages:
        expect(page.locator("#site-notice")).to_have_count(0)


def test_a_mute_that_runs_out_leaves_the_open_page(phone):
    users = people(2)
    page = phone(dealt(*users).get_absolute_url(), users[0])
    sanctioned(users[0], length=timedelta(seconds=8))
    expect(page.locator("#strip .notice")).to_be_visible()
    expect(page.locator("#strip .notice")).to_have_count(0)
    page.tap("[data-opens=chat-sheet]")
    expect(page.locator("#composer")).to_be_visible()


def test_notices_never_push_the_hand_off_the_screen(phone):
    users = people(6)
    match = dealt(*users)
    sanctioned(users[0])
    page = phone(match.get_absolute_url(), users[0])
    seat, dock = (page.locator(one).first.bounding_box() for one in (".seat", ".dock"))
    assert seat["y"] + seat["height"] <= dock["y"]

    sanctioned(users[0], Action.WARN)
    SiteControls.objects.create(pk=1, notice="Back at nine")
    page.reload()
    expect(page.locator("#strip .notice")).to_have_count(3)
    for card in page.locator("[data-card]").all():
        expect(card).to_be_in_viewport(ratio=0.999)


def test_a_double_tap_does_not_take_the_next_word_off_the_list(phone):
    BlockedWord.objects.bulk_create(BlockedWord(word=word) for word in ("turnip", "cabbage"))
    no_time_passes = "window.setTimeout = Date.now = () => 0"
    page = phone("/admin/words/", moderator(), script=no_time_passes)
    button = page.locator("[action$='/remove/'] button").first
    button.evaluate("button => button.scrollIntoView()")
    box = button.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    with page.expect_navigation():
        page.touchscreen.tap(*spot)
    assert BlockedWord.objects.count() == 1
    assert page.evaluate("([x, y]) => document.elementFromPoint(x, y).matches('.shield')", spot)


def test_abuse_at_a_private_table_is_reported_in_words_while_the_match_goes_on(phone):
    rude, sara = person("Rude"), person("Sara")
    path = dealt(rude, sara).get_absolute_url()
    rudes, saras = phone(path, rude), phone(path, sara)
    saras.tap("[data-opens=menu-sheet]")
    saras.tap("#menu .reporting > summary")
    saras.tap("[data-report=abuse] summary")
    saras.fill("#menu [name=note]", "He mocks me")
    make_move(rudes)
    expect(table(saras)).to_have_attribute("data-move", "1")
    assert violations(saras) == []

    saras.tap("[data-report=abuse] button")

    expect(saras.locator("#menu .note.success")).to_be_visible()
    omids = phone("/admin/", moderator())
    omids.tap("#queue li a")
    expect(omids.locator("#reports")).to_contain_text("He mocks me")
    expect(omids.locator("#take")).to_have_text("رسیدگی می‌کنم")
