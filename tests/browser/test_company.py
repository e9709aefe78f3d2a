"""Guests, quick match, spectators and blocks."""

from playwright.sync_api import expect

from accounts.services import create_guest
from games.chat import services as chat
from games.models import Match
from tests.browser.playing import action, make_move, play, register, table
from tests.matches import PASSWORD, advance, dealt, people, person, waiting
from tests.servers import eventually


def test_a_guests_first_tap_leads_to_an_account_with_the_history_kept(phone):
    page = phone("/")
    action(page, "play-bot").tap()
    expect(page.locator("[data-card]")).to_have_count(3)
    play(page)
    page.tap("[data-opens=menu-sheet]")
    page.tap("#to-register")
    register(page, "آرش")
    page.goto("/players/آرش/")
    expect(page.locator(f"a[href*='{Match.objects.get().code}']").first).to_be_visible()


def test_two_people_go_from_quick_match_to_a_rating_change_and_a_rematch(phone):
    sara, nima = (phone("/", user) for user in people(2))
    other_tabs = [sara.context.new_page() for _ in range(2)]
    for tab, path in zip(other_tabs, ["/", "/rules/"], strict=True):
        tab.goto(path)
    action(sara, "quick-match").tap()
    expect(sara.locator("#search")).to_contain_text("۱ نفر در صف")
    expect(sara.locator("#search")).to_contain_text("امتیازی")
    action(nima, "quick-match").tap()
    for page in (sara, nima, *other_tabs):
        expect(table(page)).to_have_attribute("data-state", "playing")
    for tab in other_tabs:
        tab.close()
    expect(sara.locator("h1")).to_have_text("امتیازی")

    play(sara, nima, turns=2)
    nima.tap("[data-opens=menu-sheet]")
    nima.tap("#resign summary")
    action(nima, "resign").tap()
    expect(sara.locator("#result .gain.up")).to_contain_text("+")
    expect(nima.locator("#result .gain.down")).to_contain_text("−")

    action(nima, "rematch").tap()
    expect(sara.locator("#result")).to_contain_text("یک دست دیگر می‌خواهد")
    action(sara, "rematch").tap()
    for page in (sara, nima):
        expect(table(page)).to_have_attribute("data-state", "playing")
    expect(sara.locator("h1")).to_have_text("دوستانه")
    expect(sara.locator("#menu")).to_contain_text("۱ برد")


def test_whoever_resigns_at_a_friendly_table_can_come_back_and_play_on(phone):
    users = people(3)
    match = dealt(*users)
    advance(match, 1)
    page = phone(match.get_absolute_url(), users[0])
    page.tap("[data-opens=menu-sheet]")
    page.tap("#resign summary")
    action(page, "resign").tap()
    expect(page.locator("[data-card]")).to_have_count(0)
    action(page, "come-back").tap()
    expect(action(page, "come-back")).to_have_count(0)
    advance(match, 2)
    play(page, turns=1)


def test_leaving_a_table_leads_home_without_a_complaint(phone):
    host, said = person(), []
    page = phone(waiting(host).get_absolute_url(), host)
    page.expose_function("note", said.append)
    page.evaluate("addEventListener('htmx:afterRequest', () => note(toast.hidden))")
    page.tap("#close-table summary")
    action(page, "leave").tap()
    expect(action(page, "play-bot")).to_be_visible()
    assert set(said) == {True}


def test_a_double_tap_registers_once_and_shows_the_recovery_code(phone):
    page, posts = phone("/accounts/register/"), []
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    for name, value in {"username": "سارا", "password1": PASSWORD, "password2": PASSWORD}.items():
        page.fill(f"[name={name}]", value)
    page.eval_on_selector(
        "main [type=submit]", "b => { b.click(); setTimeout(() => b.click(), 40) }"
    )
    expect(page.locator("#recovery-code")).to_be_visible()
    assert len(posts) == 1
    page.wait_for_load_state()  # Until its script has changed the address, a reload posts again.
    page.reload()
    expect(page.locator("#recovery-code")).to_have_count(0)
    page.tap("#continue")
    expect(action(page, "play-bot")).to_be_visible()


def test_a_bot_is_offered_to_someone_who_waits_and_the_search_goes_on_meanwhile(phone):
    page = phone("/")
    action(page, "quick-match").tap()
    expect(page.locator("#search")).to_contain_text("غیرامتیازی")
    page.tap("#bot-meanwhile")
    expect(table(page)).to_contain_text("ربات")
    action(phone("/", person("نیما")), "quick-match").tap()
    expect(table(page)).to_contain_text("نیما")


def test_a_spectator_is_counted_and_sees_the_moves_but_no_hand_and_no_chat(phone):
    users = people(2)
    match = dealt(*users, public=True, clock=60)
    player, spectator = phone(match.get_absolute_url(), users[0]), phone("/")
    spectator.tap(f"#live-{match.code} a")
    expect(player.locator("#presence")).to_contain_text("۱")
    chat.say_phrase(place=match, user=users[1], phrase="luck")
    expect(player.locator("#chat li")).to_have_count(1)
    make_move(player)
    expect(table(spectator)).to_have_attribute("data-move", "1")
    spectator.reload()
    expect(
        spectator.locator("[data-card], #table [data-action], #chat li, #chat button")
    ).to_have_count(0)


def test_blocking_a_player_takes_their_messages_away(phone):
    users = people(3)
    match = dealt(*users)
    page, pest = (phone(match.get_absolute_url(), user) for user in users[:2])
    pest.tap("[data-opens=chat-sheet]")
    pest.tap("[name=phrase][value=your-turn]")
    expect(page.locator("#chat li")).to_contain_text("نوبت توست")
    expect(page.locator("[data-opens=chat-sheet].unread")).to_be_visible()

    page.tap("[data-opens=menu-sheet]")
    action(page, "block").first.tap()
    expect(action(page, "unblock")).to_be_visible()
    chat.say_phrase(place=match, user=users[1], phrase="oops")
    chat.say_phrase(place=match, user=users[2], phrase="hello")
    expect(page.locator("#chat li")).to_contain_text(["سلام!"])
    expect(page.locator("#chat li")).to_have_count(1)


def test_guests_meet_by_link_and_one_gets_their_seat_back_in_another_browser(phone):
    sara = create_guest(name="سارا")
    host = phone(waiting(sara).get_absolute_url(), sara)
    link = host.inner_text("#link")
    friend = phone(link, rough=True)
    friend.fill("[name=name]", "سـارا")
    action(friend, "join").tap()
    expect(friend.locator("#toast")).to_contain_text("همین نام")
    friend.fill("[name=name]", "نیما")
    action(friend, "join").tap()
    expect(table(host)).to_contain_text("نیما (مهمان)")
    action(host, "start").tap()
    expect(friend.locator("[data-card]")).to_have_count(3)
    advance(eventually(Match.objects.playing().first), 3)

    elsewhere = phone(link)
    elsewhere.tap("#reclaim summary")
    elsewhere.get_by_role("button", name="نیما").tap()
    friend.tap("#seat-requests")
    friend.tap("[name=approve][value=yes]")
    expect(elsewhere.locator("[data-card]")).to_have_count(3)
    expect(friend.locator("[data-card]")).to_have_count(0)
    expect(friend.locator("#lost-seat")).to_be_visible()


def test_a_player_who_is_not_signed_in_finds_the_way_back_to_their_hand(phone):
    users = people(2)
    page = phone(dealt(*users).get_absolute_url())
    page.tap("#reclaim summary")
    page.tap("#reclaim a")
    page.fill("[name=username]", users[0].name)
    page.fill("[name=password]", PASSWORD)
    page.tap("main [type=submit]")
    expect(page.locator("[data-card]")).to_have_count(3)
