"""Safari before 15.4 lacks these, and drops a whole rule for one unknown selector."""

import re

from django.conf import settings

SHEETS = {
    path.name: re.sub(r"/\*.*?\*/", "", path.read_text("utf-8"), flags=re.DOTALL)
    for path in settings.STATICFILES_DIRS[0].glob("css/**/*.css")
}


def sheets_with(pattern):
    return [name for name, css in SHEETS.items() if re.search(pattern, css)]


def test_long_words_break_without_overflow_wrap_anywhere():
    assert sheets_with(r"overflow-wrap:\s*anywhere") == [], "Write word-break: break-word"


def test_the_focus_ring_has_a_fallback():
    assert sheets_with(r"@supports not selector\(:focus-visible\)\s*\{\s*:focus\s*\{[^}]*outline")


def test_focus_visible_shares_no_rule_with_another_selector():
    assert sheets_with(r":focus-visible[^{}]*,|,[^{}]*:focus-visible") == []
