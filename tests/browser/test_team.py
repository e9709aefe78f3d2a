"""Staff at work together, on phones."""

from playwright.sync_api import expect

from games import ratings
from games.moderation.models import Action, Case
from games.moderation.services import hand_overs, notes, reports
from games.moderation.services.pairs import Pair
from tests.browser.axe import violations
from tests.games.moderation.scenes import administrator, moderator, quarrel, sanctioned, thrown
from tests.matches import dealt, person


def confirm(page, action):
    page.tap(f"[data-offer={action}] summary")
    page.tap(f"[data-offer={action}] [type=submit]")
    expect(page.locator("main > .note.success")).to_be_visible()


def test_a_note_on_a_case_reaches_a_colleague_on_the_players_page(phone):
    case = quarrel()
    omids = phone(case.get_absolute_url(), moderator("Omid"))
    omids.fill("#note-text", "بار دومش است")
    omids.tap("#notes > form button")
    expect(omids.locator("#notes blockquote")).to_have_text("بار دومش است")

    minas = phone(f"/admin/players/{case.subject_id}/", moderator("Mina"))
    expect(minas.locator("#notes li")).to_contain_text("Omid")
    expect(minas.locator("#notes blockquote")).to_have_text("بار دومش است")
    expect(minas.locator("#notes .removal")).to_have_count(0)

    omids.tap("#notes .removal summary")
    omids.tap("#notes .removal button")
    expect(omids.locator("#notes li")).to_have_count(0)


def test_a_grave_case_is_noticed_taken_passed_up_and_decided(phone):
    omid, mina, ramin = moderator("Omid"), moderator("Mina"), administrator("Ramin")
    omids = phone(dealt(omid, person()).get_absolute_url(), omid)
    quarrel()
    expect(omids.locator("#open-cases b")).to_have_text("۱")

    omids.goto("/inbox/")
    omids.tap("#lines a")
    omids.tap("#take")
    expect(omids.locator("#give-back")).to_be_visible()
    minas = phone("/rules/", mina)
    minas.tap("#to-the-panel")
    expect(minas.locator("#queue li")).to_contain_text("Omid")

    omids.tap("#pass-up summary")
    omids.fill("#pass-up-text", "I know the family")
    omids.tap("#pass-up button")
    expect(omids.locator("main > .note.success")).to_be_visible()
    minas.tap("#queue li a")
    expect(minas.locator("#stand-back")).to_be_visible()

    ramins = phone("/inbox/", ramin, language="en")
    ramins.get_by_text("A case has been passed to you").tap()
    expect(ramins.locator("#notes")).to_contain_text("I know the family")
    confirm(ramins, "warn")
    assert Case.objects.get().decided_by == ramin


def test_a_traded_pair_is_found_on_the_desk_and_annulled(phone):
    sara, nima = person("Sara"), person("Nima")
    for _ in range(3):
        thrown(sara, nima)
    assert ratings.points_of(sara.pk) > 1500
    page = phone("/admin/", moderator())

    page.tap("#traded a")
    expect(page.locator("#meetings li")).to_have_count(3)
    confirm(page, "annul_pair")

    expect(page.locator("#meetings .tag.grave")).to_have_count(3)
    assert ratings.points_of(sara.pk) == ratings.points_of(nima.pk) == 1500
    page.goto("/admin/")
    expect(page.locator("#traded")).to_have_count(0)


def test_the_pages_fit_a_phone_and_have_no_serious_accessibility_fault(phone):
    staff, colleague = moderator(), moderator("W" * 20)
    pair = Pair.of(person("M" * 20), person("N" * 20))
    match = [thrown(*pair.users) for _ in range(3)][-1]
    case = reports.report(reporter=person(), player=pair.other, kind="throwing", match=match)
    hand_overs.take(staff=colleague, case=case)
    notes.write(staff=staff, topic=case, text="x" * 500)
    sanctioned(staff, Action.WARN, by=administrator())
    page = phone(None, staff, language="en")

    paths = ["/rules/", f"{match.get_absolute_url()}replay/", "/admin/"]
    for path in [*paths, case.get_absolute_url(), pair.get_absolute_url()]:
        assert page.goto(path).ok
        serious = [one for one in violations(page) if one["impact"] in ("serious", "critical")]
        assert [(fault["id"], fault["nodes"][0]["html"]) for fault in serious] == [], path
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
