"""What people type is shown in the right order, and is not lost on the way to another page."""

import pytest
from playwright.sync_api import expect

from games.about.models import Operator
from games.chat import services as chat
from tests.games.moderation.scenes import administrator, browser_of, moderator
from tests.matches import dealt, people, person

# An element's characters as they stand on the screen, from left to right, for each line.
ON_SCREEN = """element => {
  const lines = new Map(), range = new Range();
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    for (const [at, char] of texts.currentNode.data.split("").entries()) {
      range.setStart(texts.currentNode, at);
      range.setEnd(texts.currentNode, at + 1);
      const { left, top, width } = range.getBoundingClientRect();
      if (width) lines.set(top, [...(lines.get(top) ?? []), [left, char]]);
    }
  }
  const inOrder = (line) => line.sort((a, b) => a[0] - b[0]).map(([, char]) => char).join("");
  return [...lines.values()].map(inOrder);
}"""
ONE_PHONE = "/play/phone/"
WIDE = {"viewport": {"width": 1366, "height": 768}}
NAMES = ["سارا", "نیما", "Ali", "خاله پری", "آرش", "مینا"]


def on_screen(page, selector):
    return "\n".join(page.locator(selector).evaluate(ON_SCREEN))


@pytest.mark.parametrize("language", ["fa", "en"])
def test_the_operators_numbers_and_handles_read_from_left_to_right(phone, language):
    parts = [
        "+۹۸ (۲۱) ۸۸۷۷-۶۶۵۵",
        "٠٩١٢ ٣٤٥ ٦٧٨٩",
        "@sara_",
        "https://khouki.ir/rules/",
        "12_a@b.ir",
    ]
    texts = {"about": {"fa": "\n".join(f"از این راه {part} پیام بده." for part in parts)}}
    Operator(pk=1, name="امید", contact="تلفن ۰۹۱۲ ۳۴۵ ۶۷۸۹ یا @khouki_ir", texts=texts).save()

    shown = on_screen(phone("/about/", language=language, **WIDE), "#operator")

    assert [part for part in [*parts, "۰۹۱۲ ۳۴۵ ۶۷۸۹", "@khouki_ir"] if part not in shown] == []


def test_a_notice_keeps_its_lines_each_in_its_own_direction(phone):
    notice = "Khouki امشب بسته است!\r\n\r\nBack at ten!"
    browser_of(administrator()).post("/admin/controls/", {"notice": notice})

    shown = on_screen(phone("/rules/", **WIDE), "#site-notice p")

    assert [line.strip() for line in shown.splitlines()] == [
        "امشب بسته است!"[::-1] + " Khouki",
        "Back at ten!",
    ]


def test_a_number_in_chat_reads_from_left_to_right(phone):
    match = dealt(*(users := people(2)))
    chat.say_text(place=match, user=users[1], text="کدش ۴۲۱۹ ۳۷۳۶ بود")
    page = phone(match.get_absolute_url(), users[0], **WIDE)
    if not page.locator(".said").is_visible():
        page.tap("[data-opens=chat-sheet]")

    assert "۴۲۱۹ ۳۷۳۶" in on_screen(page, ".said")


def names_on(page):
    return [field.input_value() for field in page.locator("#one-phone [name=name]").all()]


def type_names(page, names):
    for seat, name in enumerate(names):
        page.locator("#one-phone [name=name]").nth(seat).fill(name)


def read_the_rules_and_go_back(page):
    page.tap(".masthead a[href='/rules/']")
    page.wait_for_url("**/rules/")
    page.go_back()


def test_names_for_one_phone_are_there_after_back_and_a_reload_but_not_on_a_new_visit(phone):
    page = phone(ONE_PHONE)
    type_names(page, NAMES)

    read_the_rules_and_go_back(page)
    assert names_on(page) == NAMES
    page.reload()
    assert names_on(page) == NAMES
    page.goto("/")
    page.goto(ONE_PHONE)
    assert names_on(page) == [""] * 6


def test_a_refused_form_is_there_after_back_with_its_choices(phone):
    page = phone(ONE_PHONE)
    type_names(page, ["سارا", "سارا"])
    page.locator("label:has([value=pretty])").tap()
    page.tap("#one-phone [type=submit]")
    expect(page.locator(".field-error")).to_be_visible()

    read_the_rules_and_go_back(page)

    assert names_on(page)[:2] == ["سارا", "سارا"]
    expect(page.locator("[value=pretty]")).to_be_checked()


def test_the_next_user_of_the_browser_does_not_get_the_draft(phone):
    page = phone(ONE_PHONE, person())
    type_names(page, NAMES)
    page.context.clear_cookies(name="sessionid")

    read_the_rules_and_go_back(page)

    assert names_on(page) == [""] * 6


def test_a_moderator_corrects_a_pasted_list_looks_away_and_confirms_it(phone):
    page = phone("/admin/words/", moderator(), language="en")
    page.fill("[name=word]", "Vegetables\n۱ شلغم\n۲ a$$, leek")
    page.get_by_role("button", name="Add to the list").tap()
    expect(page.locator("#with-symbols")).to_contain_text("a$$")
    expect(page.locator("[name=word]")).to_have_value("Vegetables\nشلغم\na$$\nleek")
    page.fill("[name=word]", "شلغم\na$$\nleek")
    page.goto("/admin/")
    page.go_back()
    expect(page.locator("[name=word]")).to_have_value("شلغم\na$$\nleek")

    page.get_by_role("button", name="Add to the list").press("Enter")
    expect(page.locator(".note.success")).to_contain_text("Added: 3.")
