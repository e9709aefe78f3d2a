import pytest

from khouki_site.common.bidi import isolated


@pytest.mark.parametrize(
    "text",
    [
        "سارا ۱۲",
        "آرش_۷۷",
        "آرش_ali",
        "۱۵۰۰ - ۱۶۲۰",
        "۲۰:۳۰-۲۱:۳۰",
        "۱۴۰۵/۱۰/۰۴ ۱۳:۲۶",
        "۳ ۲ ۱ شروع",
        "@sara 0912 345 6789",
    ],
)
def test_text_that_a_browser_orders_rightly_is_only_isolated(text):
    assert isolated(text) == f'<bdi translate="no">{text}</bdi>'


def test_markup_stays_text_in_every_piece():
    shown = isolated("<i>\nسلام <b> @a<u>_ {0}")
    assert [tag for tag in ("<i>", "<b>", "<u>") if tag in shown] == []
    assert "@a&lt;u&gt;_" in shown


@pytest.mark.parametrize("part", ["@khouki_ir", "۰۹۱۲ ۳۴۵ ۶۷۸۹", "(021) 8877-6655", "t.me/khouki_"])
@pytest.mark.parametrize("around", ["راه تماس:{}.", "راه تماس ({})", "راه تماس «{}»، ممنون"])
def test_the_punctuation_around_a_handle_or_a_number_stays_in_the_sentence(part, around):
    assert around.format(f'<bdo dir="ltr">{part}</bdo>') in isolated(around.format(part))
