from urllib.parse import urlencode

import pytest

from games.about.models import Operator
from games.moderation.models import Action, AuditEntry
from games.moderation.panel.operator import LONGEST_TEXT
from tests.games.moderation.scenes import administrator, browser_of, moderator, sanctioned
from tests.matches import as_user, person

pytestmark = pytest.mark.django_db

PAGES = ("/about/", "/conduct/", "/privacy/")
FORM = "/admin/controls/operator/"
DETAILS = {"name": "Hope <School>", "contact": "hope@khouki.example"}


def links_in(html):
    return {path for path in PAGES if f'href="{path}"' in html}


def main_of(answer):
    return answer.text.partition("<main")[2].partition("</main>")[0]


def test_the_footer_and_the_registration_form_link_to_all_three(client):
    assert links_in(client.get("/").text.partition("<footer")[2]) == set(PAGES)
    assert links_in(main_of(client.get("/accounts/register/"))) == set(PAGES)


@pytest.mark.parametrize("action", [Action.WARN, Action.MUTE, Action.RENAME, Action.BAN])
def test_each_sanction_links_to_them_and_leaves_them_open(action):
    sanction = sanctioned(player := person(), action)
    browser = browser_of(player)

    assert "/conduct/" in links_in(browser.get("/rules/").text.partition("<main")[0])
    for path in ("/sanctions/", f"/sanctions/{sanction.pk}/appeal/"):
        assert links_in(main_of(browser.get(path))) == set(PAGES)
    assert [browser.get(path).status_code for path in PAGES] == [200] * 3


def test_a_banned_player_who_is_turned_away_gets_the_links():
    sanctioned(player := person(), Action.BAN)
    refusal = browser_of(player).post("/play/bot/")
    assert (refusal.status_code, links_in(refusal.text)) == (403, set(PAGES))


def test_the_desk_reminds_administrators_until_the_details_are_given():
    boss = browser_of(administrator())
    assert 'id="operator-reminder"' in boss.get("/admin/").text
    assert 'id="operator-reminder"' not in browser_of(moderator()).get("/admin/").text
    assert "not given their name" in browser_of().get("/about/").text

    boss.post(FORM, DETAILS)

    assert 'id="operator-reminder"' not in boss.get("/admin/").text
    for path in PAGES:
        page = browser_of().get(path).text
        assert "Hope &lt;School&gt;" in page
        assert "hope@khouki.example" in page


def test_own_paragraphs_are_text_on_their_page_in_the_readers_language_or_the_only_one():
    typed = {
        "about_fa": "مدرسهٔ امید",
        "about_en": "Hope School",
        "conduct_en": "One <b>rule</b>\r\n\r\n  \u202eAnother  ",
    }
    (boss := browser_of(administrator())).post(FORM, DETAILS | typed)

    def paragraphs(browser, path):
        return browser.get(path).context["paragraphs"]

    assert paragraphs(browser_of(), "/about/") == ["Hope School"]
    assert paragraphs(as_user(None), "/about/") == ["مدرسهٔ امید"]
    assert paragraphs(as_user(None), "/conduct/") == ["One <b>rule</b>", "Another"]
    assert paragraphs(browser_of(), "/privacy/") == []
    assert ">One &lt;b&gt;rule&lt;/b&gt;</p>" in browser_of().get("/conduct/").text
    assert "مدرسهٔ امید</textarea>" in boss.get(FORM).text


@pytest.mark.parametrize("slip", [{"contact": "\u200c "}, {"about_en": "a" * (LONGEST_TEXT + 1)}])
def test_a_slip_is_explained_and_loses_nothing(slip):
    answer = browser_of(administrator()).post(FORM, DETAILS | {"privacy_en": "A week"} | slip)

    assert f'id="id_{next(iter(slip))}_error"' in answer.text
    assert "A week</textarea>" in answer.text
    assert not Operator.objects.exists()


def test_the_longest_persian_texts_fit_in_one_request():
    fields = [f"{path.strip('/')}_{language}" for path in PAGES for language in ("fa", "en")]
    longest = dict.fromkeys(fields, "خ" * LONGEST_TEXT) | {"name": "خ" * 100, "contact": "خ" * 200}
    answer = browser_of(administrator()).post(
        FORM, urlencode(longest), content_type="application/x-www-form-urlencoded"
    )
    assert answer.status_code == 302


def test_the_audit_log_has_what_changed_and_nothing_else():
    boss = browser_of(administrator())
    for more in ({}, {}, {"conduct_en": "No phones"}, {}):
        boss.post(FORM, DETAILS | more)

    assert [entry.reason for entry in AuditEntry.objects.order_by("pk")] == [
        "Who runs this site: Hope <School> / hope@khouki.example",
        "Good conduct: No phones",
        "Good conduct: –",
    ]
