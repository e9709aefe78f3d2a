import html
import re
import sqlite3
from contextlib import closing

import pytest
from django.core.management import call_command

from accounts.models import BlockedWord
from games.moderation.models import AuditEntry
from games.moderation.panel import pasted_lists
from games.moderation.services import words
from tests.cases import listed_in
from tests.games.moderation.scenes import browser_of, moderator

pytestmark = pytest.mark.django_db

PASTED = {
    "lines": "شلغم\r\n\r\nکله پوک\r\n turnip \r\n",
    "commas": "شلغم, کله پوک,turnip,",
    "Persian commas and letters": "\ufeffشلغم، كله پوك؛ turnip.",
    "a row of a sheet": "شلغم\tکله پوک\tturnip",
    "numbered rows of a sheet": "1\tشلغم\n2\tکله پوک\n3\tturnip",
    "numbered": "۱. شلغم\n۲- کله پوک\n3) turnip",
    "numbered with only a space": "۱ شلغم\n۲ کله پوک\n3 turnip",
    "bullets": "• شلغم\n\u200f- کله پوک\n* turnip",
    "quoted": "«شلغم»، «کله پوک»، “turnip”",
    "JSON": '["شلغم", "کله پوک", "turnip"]',
    "with repeats": "شلغم | کله پوک | turnip | کله‌پوک | TURNIP",
}


def paste(text, **more):
    return browser_of(moderator()).post("/admin/words/add/", {"word": text, **more}, follow=True)


def confirm(text):
    return paste(text, step="confirm")


def draft_in(page):
    return html.unescape(re.search(r"<textarea[^>]*>\n(.*?)</textarea>", page.text, re.S)[1])


def listed():
    return [word.word for word in BlockedWord.objects.order_by("pk")]


@pytest.fixture
def starter_list():
    BlockedWord.objects.bulk_create(words.starter_list())
    return BlockedWord.objects.all()


@pytest.mark.parametrize(
    ("file", "separator"), [("everyday_sentences.txt", " | "), ("real_names.txt", ", ")]
)
def test_the_starter_list_blocks_nothing_innocent(starter_list, file, separator):
    texts = set(listed_in(file, separator))

    assert len(texts) >= 300
    assert {text: found for text in texts if (found := starter_list.matching(text))} == {}


def test_the_starter_list_blocks_abuse_in_three_scripts(starter_list):
    rude = ["خيلي بي شعوري", "پدر سگ", "ای حروم‌زاده‌ها", "ک.ی.ر", "kheili bi shoor hasti"]
    rude += ["Madar_Jendeh", "khafe shooo", "you FUCKING pig", "sh it", "send nudes", "idiots"]

    assert [text for text in rude if not starter_list.found_in(text)] == []


@pytest.mark.sqlite
def test_a_new_site_has_the_starter_list(serve, tmp_path):
    # Its own folder, as other tests leave backups in the shared one, and then it would not start.
    data = str(tmp_path / "data")
    serve(DATABASE_URL=f"sqlite:///{tmp_path / 'new.sqlite3'}", KHOUKI_DATA_DIR=data)

    with closing(sqlite3.connect(tmp_path / "new.sqlite3")) as database:
        [[count]] = database.execute("SELECT count(*) FROM accounts_blockedword")
    assert count == len(words.starter_list())


def test_an_existing_site_gets_it_only_by_the_button_and_keeps_its_own_words():
    call_command("migrate", verbosity=0)
    browser = browser_of(moderator())
    assert 'id="starter-words"' in browser.get("/admin/").text
    confirm("turnip\nIDIOT")

    page = browser.post("/admin/words/starter/", follow=True).text

    assert len(listed()) == len(words.starter_list()) + 1
    assert "On the list already: 1." in page
    assert 'id="starter-words"' not in page + browser.get("/admin/").text


@pytest.mark.parametrize("way", PASTED)
def test_a_pasted_list_is_shown_a_line_each_and_stored_once_confirmed(way):
    draft = draft_in(paste(PASTED[way]))
    assert draft.splitlines()[:3] == ["شلغم", "کله پوک", "turnip"]
    assert listed() == []

    page = confirm(draft.replace("\n", "\r\n")).text

    assert listed() == ["شلغم", "کله پوک", "turnip"]
    assert "Added: 3." in page
    assert AuditEntry.objects.get().reason == "شلغم / کله پوک / turnip"


def test_confirmed_lines_are_stored_as_they_are():
    confirm("2 faced\n1488\nbig old turnip")

    assert listed() == ["2 faced", "1488", "big old turnip"]


def test_one_plain_word_is_added_at_once():
    paste("کله‌پوک\r\n")

    assert listed() == ["کله‌پوک"]


def test_a_row_of_words_under_a_heading_is_shown_and_can_be_split():
    draft = draft_in(paste("Vegetables\nleek kale turnip"))
    assert draft == "Vegetables\nleek kale turnip"

    assert draft_in(paste("leek kale turnip", step="split")) == "leek\nkale\nturnip"
    assert listed() == []


def test_a_word_with_symbols_keeps_them_and_blocks_nothing_without_them():
    page = paste("$hit, a$$, a$$hole, @$$, hit")
    assert '<bdi translate="no">a$$</bdi>' in page.text
    confirm(draft_in(page).removesuffix("hit"))
    rude = ["oh $HIT!", "you a$$", "A$$hole", "kiss my @$$"]
    innocent = ["nice hit", "a pig", "dig a hole", "it costs 5$$", "visa$$"]

    assert listed() == ["$hit", "a$$", "a$$hole", "@$$"]
    assert list(filter(BlockedWord.objects.found_in, rude + innocent)) == rude


def test_every_line_that_cannot_be_added_is_named_in_the_draft():
    page = paste("turnip, x, leek, !!!")

    assert "“x” cannot be added" in page.text
    assert "“!!!” cannot be added" in page.text
    assert draft_in(page) == "turnip\nx\nleek\n!!!"


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("turnip\nx\nleek", "“x” cannot be added"),
        ("turnips\n" * 1001, "at most 8,000"),
        ("turnip\nleek\nkale", "Room left: 2."),
    ],
    ids=["too short", "too long", "too many"],
)
def test_a_refused_list_adds_nothing_and_stays_in_the_form(text, error, monkeypatch):
    monkeypatch.setattr(words, "MOST_WORDS", 2)

    page = confirm(text)

    assert error in page.text
    assert draft_in(page) == text
    assert listed() == []


def test_the_draft_drops_the_ways_in_which_persian_lists_are_numbered():
    assert pasted_lists.entries("۴ـ نفهم\n(۵) «چلمن»\n۹/ پخمه") == ["نفهم", "چلمن", "پخمه"]
