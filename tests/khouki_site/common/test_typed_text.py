import pytest

from khouki_site.common.typed_text import as_typed

SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
HARMLESS = [
    *("🩷", "🫨", "🪿", "\U0001fae9", "\U0001faef", "🙂\u200d↔️", "🐦\u200d🔥", "⛓️\u200d💥"),
    *("‼️", "⁉️", "™️", "ℹ️", "Ⓜ️", "㊗️", "🈚", "🉐", "🈂️", "❤️", "☺︎", "©️"),
    *("1️⃣", "#️⃣", "*️⃣", "🔟", "🇮🇷", "🇹🇯🇦🇫", SCOTLAND, "🏳️\u200d🌈", "🏴\u200d☠️"),
    *("👍🏽", "👨\u200d👩\u200d👧\u200d👦", "🧑🏿\u200d🌾", "❤️\u200d🔥", "🫱🏻\u200d🫲🏾"),
    *("صبر کن…", "½ x² №۱", "ﷲ ﷼", "¯\\_(ツ)_/¯", "( ͡° ͜ʖ ͡°)", "𝓗𝓲", "ＧＧ", "<b>&amp;"),
    *("می\u200cمونی؟", "سلامـــ", "مُحَمَّد", "شكراً يا علي", "ڕۆژ باش", "۱٢3", "ه\u200d.ش"),
]


@pytest.mark.parametrize("text", HARMLESS)
def test_what_is_harmless_stays_as_it_was_typed(text):
    assert as_typed(text) == text
    assert as_typed(f"آفرین {text}!") == f"آفرین {text}!"


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        (" one\r\n\ttwo\u2028three\0 ", "one two three"),
        ("\u202eabc\u2069\u200f", "abc"),
        ("a\u200b\ufeff\u3164\ud83db", "ab"),
        ("hi\U000e0068\U000e0069\U000e007f", "hi"),
        ("a" + "\u0301\u200b" * 50, "a" + "\u0301" * 4),
        ("\u200d \ufe0f\u2065\U000e0fff\uffff", ""),
    ],
)
def test_what_could_hide_or_upset_the_page_is_dropped(typed, kept):
    assert as_typed(typed) == kept
