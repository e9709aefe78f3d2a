from playwright.sync_api import expect

from games.models import Match
from tests.browser.playing import action, make_move, moves_made, play, register, table
from tests.matches import person


def test_two_people_register_share_a_link_and_play_to_a_win(phone):
    sara = phone("/accounts/register/", locale="en-US", service_workers="allow")
    expect(sara.locator("html")).to_have_attribute("dir", "rtl")
    expect(sara.locator("html")).to_have_attribute("lang", "fa")
    register(sara, "سارا")
    sara.tap("#with-friends")
    link = sara.inner_text("#link")

    nima = phone(link, service_workers="allow")
    nima.goto("/accounts/register/")
    register(nima, "نیما")
    nima.goto(link)
    action(nima, "join").tap()
    expect(table(sara)).to_contain_text("نیما")
    sara.tap("#people > summary")
    sara.locator("#people li > details > summary").last.tap()
    action(sara, "youngest").last.tap()
    expect(nima.locator("#people")).to_contain_text("شروع می‌کند")
    action(sara, "start").tap()

    expect(nima).to_have_title("نوبت توست! · اتاق سارا · خوکی")
    make_move(nima)
    expect(table(sara)).to_have_attribute("data-move", "1")
    expect(sara.locator(".log")).to_contain_text("نیما")
    play(sara, nima)

    match = Match.objects.get()
    winner, loser = (sara, nima) if match.seats.get(place=1).index == 0 else (nima, sara)
    assert (match.end_reason, match.move_count) == ("won", moves_made(loser))
    expect(winner.locator("#result")).to_contain_text("تو بردی!")
    expect(loser.locator("#result")).to_contain_text("برد!")


def test_a_host_fills_six_seats_with_bots_and_plays_to_the_end(phone):
    page = phone("/play/friends/", person())
    page.check("[name=size][value='6']")
    page.tap("#new-table [type=submit]")
    for seated, level in enumerate(["easy", "normal", "normal", "expert", "easy"], start=2):
        page.tap(f"[name=level][value={level}]")
        expect(page.locator("[data-seat]")).to_have_count(seated)
    action(page, "start").tap()
    expect(page.locator("[data-pig]")).to_have_count(18)

    play(page)

    expect(page.locator("#result li")).to_have_count(6)
