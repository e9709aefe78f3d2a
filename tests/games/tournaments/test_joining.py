import re

import pytest
from django.contrib.auth import get_user
from django.test import Client

from accounts import services as accounts
from accounts.models import Block, BlockedWord, User
from accounts.user_data import clear_old_rows
from games.matches import tables
from games.moderation.models import Action
from games.tournaments import claims, entering, organising
from games.tournaments.models import MOST_PLAYERS, Claim, Entry, SpokenCode, Tournament
from games.tournaments.spoken_codes import code_of
from khouki_site.common.refusals import NotAllowed, Refused
from tests.games.moderation.scenes import sanctioned
from tests.games.tournaments.evenings import (
    entry_of,
    guests,
    joined,
    matches_of,
    opened,
    organise,
    played,
    points_of,
    started,
)
from tests.matches import as_user, in_english, now_at, people, person, waiting

pytestmark = pytest.mark.django_db


def join_as(name, tournament, browser=None):
    return (browser or in_english()).post(
        f"/t/{tournament.code}/join/", {"name": name}, follow=True
    )


def test_a_name_is_all_that_opening_one_takes():
    answer = as_user(teacher := person()).post("/tournaments/new/", {"name": " کلاس  پنجم "})

    made = Tournament.objects.get()
    assert answer.url == f"/t/{made.code}/"
    assert (made.name, made.size, made.rounds, made.clock) == ("کلاس پنجم", 4, 3, 30)
    assert (made.organiser, made.entries.count()) == (teacher, 0)


@pytest.mark.parametrize(
    "fields",
    [{"name": "\u200c"}, {"name": "a" * 41}, {"name": "Turnip cup"}, {"rounds": 10}, {"size": 7}],
)
def test_bad_terms_are_explained(fields):
    BlockedWord.objects.create(word="turnip")

    page = as_user(person()).post("/tournaments/new/", {"name": "Cup"} | fields)

    assert 'role="alert"' in page.text
    assert not Tournament.objects.exists()


def test_a_guest_or_a_banned_player_opens_none_and_nobody_more_than_ten():
    sanctioned(rude := person(), Action.BAN)
    for user in (guests(1)[0], rude):
        with pytest.raises(NotAllowed):
            opened(organiser=user)
    busy = person()
    for _ in range(10):
        opened(organiser=busy)
    with pytest.raises(Refused):
        opened(organiser=busy)


def test_a_visitor_joins_with_a_name_once():
    tournament, browser = opened(), in_english()

    for _ in range(2):
        assert "You are in!" in join_as("Sara", tournament, browser).text

    assert [entry.name for entry in tournament.entries.all()] == [get_user(browser).name]


def test_a_name_that_a_guest_has_is_refused_and_kept_and_leaves_no_guest_behind():
    join_as("علي", tournament := opened())

    page = join_as("علی", tournament).text

    assert "ask for your place back" in page
    assert 'value="علی"' in page
    assert User.objects.filter(kind=User.Kind.GUEST).count() == 1


def test_joining_ends_when_it_is_closed_full_or_in_its_last_round():
    closed = organise(organising.set_joining, opened(), closed=True)
    full = opened()
    Entry.objects.bulk_create(Entry(tournament=full, user=user) for user in guests(MOST_PLAYERS))

    for tournament in (closed, full, started(opened(*people(2), rounds=1))):
        assert "but you can watch" in join_as("Sara", tournament).text


def test_a_ban_or_the_organisers_block_keeps_a_player_out():
    tournament, (rude, blocked) = opened(), people(2)
    sanctioned(rude, Action.BAN)
    accounts.set_blocked(user=tournament.organiser, other=blocked, blocked=True)

    for user in (rude, blocked):
        with pytest.raises(NotAllowed):
            joined(tournament, user)


def test_a_player_banned_after_joining_is_not_promised_a_table():
    tournament = opened(rude := person())
    browser = as_user(rude)
    assert 'id="joined"' in browser.get(tournament.get_absolute_url()).text

    sanctioned(rude, Action.BAN)

    page = browser.get(tournament.get_absolute_url()).text
    assert 'id="joined"' not in page
    assert 'id="banned"' in page


def test_only_the_organiser_runs_it():
    player, other = people(2)
    tournament = opened(player, other)
    before, entry = Tournament.objects.values().get(), entry_of(tournament, other)

    on_a_player = [f"players/{entry.pk}/{step}" for step in ("remove", "readmit", "rename")]
    for step in ("start", "call-time", "add-round", "finish", "joining", "manual", *on_a_player):
        page = in_english(player).post(
            f"/t/{tournament.code}/{step}/", {"name": "Pip"}, follow=True
        )
        assert "Only the organiser can do that." in page.text, step

    assert Tournament.objects.values().get() == before


def test_the_organiser_renames_a_guest_but_no_account():
    [guest], player = guests(1), person()
    tournament = opened(guest, player)

    organise(
        organising.rename_guest, tournament, entry_id=entry_of(tournament, guest).pk, name="Pip"
    )

    assert "Pip" in in_english().get(f"/t/{tournament.code}/screen/").text
    entry_id = entry_of(tournament, player).pk
    with pytest.raises(NotAllowed):
        organise(organising.rename_guest, tournament, entry_id=entry_id, name="Pop")


class TestSpokenCodes:
    PERSIAN, ARABIC = (
        str.maketrans("0123456789", digits) for digits in ("۰۱۲۳۴۵۶۷۸۹", "٠١٢٣٤٥٦٧٨٩")
    )

    def say(self, code, browser=None):
        return (browser or in_english()).post("/join/", {"code": code})

    def test_it_is_typed_in_any_digits_with_any_gap(self):
        tournament = opened()
        page = as_user(tournament.organiser).get(tournament.get_absolute_url()).text
        shown = re.search(r"data-spoken-code>([^<]+)", page)[1]
        code = str(code_of(tournament))

        assert shown == code.translate(self.PERSIAN)
        for typed in (shown, code.translate(self.ARABIC), code.replace(" ", "-"), f"\u200f{code} "):
            assert self.say(typed).url == tournament.get_absolute_url()

    def test_a_table_has_one_for_everyone_until_it_is_dealt(self):
        match = waiting(host := person(), size=3, bots=1)
        page = in_english(host).get(match.get_absolute_url()).text
        code = re.search(r"data-spoken-code>([^<]+)", page)[1]
        assert self.say(code).url == match.get_absolute_url()

        tables.start(match_id=match.pk, user=host)
        assert "Nothing is open with this code" in self.say(code).text

    def test_after_the_deal_a_tables_code_is_for_its_own_players(self):
        match = waiting(host := person(), other := person())
        code = code_of(match).digits
        tables.start(match_id=match.pk, user=host)
        clear_old_rows()

        assert self.say(code, as_user(other)).url == match.get_absolute_url()
        assert "Nothing is open with this code" in self.say(code, in_english(person())).text

    def test_a_tables_guest_can_ask_for_their_seat_with_it_on_another_phone(self):
        match = waiting(host := person(), *guests(1))
        code = code_of(match).digits
        tables.start(match_id=match.pk, user=host)

        assert 'id="reclaim"' in Client().post("/join/", {"code": code}, follow=True).text

    @pytest.mark.parametrize("closed", [False, True], ids=["last round", "joining closed"])
    def test_a_dead_phone_finds_the_way_back_when_nobody_new_can_join(self, closed):
        tournament = started(opened(*guests(2), rounds=3 if closed else 1))
        organise(organising.set_joining, tournament, closed=closed)
        screen = in_english().get(f"/t/{tournament.code}/screen/").text
        code = re.search(r"data-spoken-code>([^<]+)", screen)[1]

        page = in_english().post("/join/", {"code": code}, follow=True).text

        assert "qr.svg" in screen
        assert "Late? Join at" not in screen
        assert 'id="join"' not in page
        assert 'id="reclaim"' in page
        assert f"/accounts/login/?next=/t/{tournament.code}/" in page

    @pytest.mark.parametrize(
        "typed",
        [
            "کد کلاس ۵: ۴۲۱۹ ۳۷۳۶",
            "کلاس 5 4219-3736",
            "سال ۱۴۰۵: ۴۲۱۹۳۷۳۶، ساعت ۱۰:۳۰",
            "1405/10/04 code 4219 3736. Call 0912 3456 789",
            "Type it at https://khouki.example:8000/join/ 4219\u200f 3736",
            "42 19 37 36",
        ],
    )
    def test_it_is_found_among_other_words_and_numbers(self, typed):
        SpokenCode.objects.create(digits="42193736", tournament=(tournament := opened()))

        assert self.say(typed).url == tournament.get_absolute_url()

    @pytest.mark.parametrize(
        ("typed", "error"),
        [
            ("1405 4219 3736", "Which of these numbers"),
            ("4219 37365", "eight digits."),
            ("https://khouki.example/t/abcdefghijkm/", "Nothing is open"),
        ],
    )
    def test_what_is_unclear_is_explained_and_kept(self, typed, error):
        SpokenCode.objects.create(digits="42193736", tournament=opened())

        page = self.say(typed).text

        assert error in page
        assert f'value="{typed}"' in page

    @pytest.mark.parametrize(
        "pasted", ["{}", "Come and play Khouki with me! {}", "کلاس ۱۴۰۵ ۱۴۰۶: «{}»", "{}screen/"]
    )
    def test_a_link_does_as_well(self, pasted):
        for place in (opened(), waiting(person())):
            link = f"https://a-rather-long-name.khouki.example:8443{place.get_absolute_url()}"
            for typed in (pasted.format(link), pasted.format(link.upper())):
                assert self.say(typed).url == place.get_absolute_url()

    def test_guessing_stops_one_browser_long_before_its_classroom(self):
        code = code_of(opened()).digits

        def guess_from(number, times):
            browser = Client()
            browser.cookies["csrftoken"] = f"{number:032}"
            for _ in range(times):
                self.say("00000000", browser)
            return self.say(code, browser).status_code

        assert guess_from(0, 30) == 429
        assert [guess_from(child, 3) for child in range(1, 41)] == [302] * 40
        assert [guess_from(child, 9) for child in range(41, 44)][-1] == 429


class TestADeadPhone:
    @pytest.fixture
    def tournament(self):
        self.guest, self.other, self.asker = guests(3)
        tournament = started(opened(self.guest, self.other))
        self.entry = entry_of(tournament, self.guest)
        claims.ask(tournament_id=tournament.pk, user=self.asker, entry_id=self.entry.pk)
        return tournament

    def test_the_organisers_yes_gives_back_the_name_the_seat_and_the_points(self, tournament):
        [match] = matches_of(tournament)
        index = now_at(match).seat_of(self.guest).index
        assert now_at(match).seat_of(self.asker) is None

        organise(claims.decide, tournament, claim_id=Claim.objects.get().pk, approve=True)

        assert now_at(match).seat_of(self.asker).index == index
        assert now_at(match).seat_of(self.guest) is None
        assert entry_of(tournament, self.asker).name == self.entry.name
        assert set(points_of(played(tournament))) == {self.asker, self.other}

    def test_the_first_phone_is_told_until_it_joins_again(self, tournament):
        organise(claims.decide, tournament, claim_id=Claim.objects.get().pk, approve=True)

        browser = in_english(self.guest)
        for path in ("/inbox/", tournament.get_absolute_url()):
            assert "The organiser has moved your place" in browser.get(path).text
        join_as("Pip", tournament, browser)
        assert "moved your place" not in browser.get("/inbox/").text

    def test_a_phone_with_a_place_of_its_own_is_warned_that_it_would_lose_it(self, tournament):
        assert "would give it up" not in in_english().get(tournament.get_absolute_url()).text
        assert "would give it up" in join_as("Lender", tournament).text

    def test_a_guest_who_was_removed_and_let_back_gets_it_too(self):
        guest, asker = guests(2)
        tournament = started(opened(guest, *people(2)))
        entry_id = entry_of(tournament, guest).pk
        for action in (organising.remove, organising.readmit):
            organise(action, tournament, entry_id=entry_id)
        claims.ask(tournament_id=tournament.pk, user=asker, entry_id=entry_id)

        organise(claims.decide, tournament, claim_id=Claim.objects.get().pk, approve=True)

        assert entry_of(tournament, asker).pk == entry_id

    @pytest.mark.parametrize("obstacle", ["ban", "block"])
    def test_a_yes_that_comes_too_late_does_not_tell_the_organiser_why(self, tournament, obstacle):
        if obstacle == "ban":
            sanctioned(self.asker, Action.BAN)
        else:
            Block.objects.create(blocker=self.asker, blocked=tournament.organiser)

        with pytest.raises(claims.CannotTakeThePlace):
            organise(claims.decide, tournament, claim_id=Claim.objects.get().pk, approve=True)

        assert entry_of(tournament, self.guest) == self.entry

    def test_a_no_changes_nothing_and_is_told(self, tournament):
        organise(claims.decide, tournament, claim_id=Claim.objects.get().pk, approve=False)

        assert entry_of(tournament, self.guest) == self.entry
        assert "The answer was no" in in_english(self.asker).get(tournament.get_absolute_url()).text

    def test_nobody_else_approves_and_no_player_takes_a_second_place(self, tournament):
        claim_id = Claim.objects.get().pk
        with pytest.raises(organising.NotOrganiser):
            claims.decide(
                tournament_id=tournament.pk, user=self.asker, claim_id=claim_id, approve=True
            )
        with pytest.raises(NotAllowed):
            claims.ask(tournament_id=tournament.pk, user=self.other, entry_id=self.entry.pk)

    def test_an_accounts_place_cannot_be_asked_for(self):
        tournament = opened(player := person())
        entry_id = entry_of(tournament, player).pk
        with pytest.raises(NotAllowed):
            claims.ask(tournament_id=tournament.pk, user=guests(1)[0], entry_id=entry_id)


def test_sitting_out_before_the_start_leaves_no_trace():
    tournament = opened(player := person())

    entering.sit_out(tournament_id=tournament.pk, user=player)

    assert not tournament.entries.exists()


def test_whoever_sits_out_after_joining_has_closed_can_come_back():
    tournament = organise(organising.set_joining, opened(player := person()), closed=True)

    entering.sit_out(tournament_id=tournament.pk, user=player)
    assert "0 players" in in_english().get(tournament.get_absolute_url()).text

    joined(tournament, player)
    assert "1 player<" in in_english().get(tournament.get_absolute_url()).text


@pytest.mark.parametrize("path", ["/rules/", "/puzzle/", "/tournaments/", "/t/{code}/standings/"])
def test_any_page_listens_for_the_call_while_its_reader_is_in_a_tournament(path):
    tournament, [guest] = opened(), guests(1)
    browser, path = as_user(guest), path.format(code=tournament.code)
    assert 'id="listening"' not in browser.get(path, follow=True).text

    joined(tournament, guest)

    assert 'id="listening"' in browser.get(path, follow=True).text
