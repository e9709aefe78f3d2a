import sqlite3
from contextlib import closing

import pytest
from django.core.management import call_command

from accounts.models import BlockedWord
from games.moderation.models import AuditEntry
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
    "numbered on one line": "۱-شلغم ۲-کله پوک ۳-turnip",
    "bullets": "• شلغم\n\u200f- کله پوک\n* turnip",
    "dashes and slashes": "شلغم - کله پوک / turnip",
    "full stops": "شلغم. کله پوک. turnip.",
    "quoted": "«شلغم» «کله پوک» “turnip”",
    "JSON": '["شلغم", "کله پوک", "turnip"]',
    "with repeats": "شلغم | کله پوک | turnip | کله‌پوک | TURNIP",
}


def paste(text, **more):
    return browser_of(moderator()).post("/admin/words/add/", {"word": text, **more}, follow=True)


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
    serve(DATABASE_URL=f"sqlite:///{tmp_path / 'new.sqlite3'}")

    with closing(sqlite3.connect(tmp_path / "new.sqlite3")) as database:
        [[count]] = database.execute("SELECT count(*) FROM accounts_blockedword")
    assert count == len(words.starter_list())


def test_an_existing_site_gets_it_only_by_the_button_and_keeps_its_own_words():
    call_command("migrate", verbosity=0)
    browser = browser_of(moderator())
    assert 'id="starter-words"' in browser.get("/admin/").text
    paste("turnip, IDIOT")

    page = browser.post("/admin/words/starter/", follow=True).text

    assert len(listed()) == len(words.starter_list()) + 1
    assert "On the list already: 1." in page
    assert 'id="starter-words"' not in page + browser.get("/admin/").text


@pytest.mark.parametrize("way", PASTED)
def test_a_list_is_read_however_it_was_typed(way):
    page = paste(PASTED[way]).text

    assert listed() == ["شلغم", "کله پوک", "turnip"]
    assert "Added: 3." in page
    assert AuditEntry.objects.get().reason == "شلغم / کله پوک / turnip"


@pytest.mark.parametrize(
    ("answer", "added"), [("part", ["big", "old", "turnip"]), ("join", ["big old turnip"])]
)
def test_words_with_only_spaces_between_them_are_asked_about(answer, added):
    assert f'name="spaces" value="{answer}"' in paste("big old turnip").text
    assert listed() == []

    paste("big old turnip", spaces=answer)

    assert listed() == added


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("turnip, x, leek", "“x” cannot be added"),
        ("turnip, " * 1001, "at most 8,000"),
        ("turnip, leek, kale", "Room left: 2."),
    ],
    ids=["too short", "too long", "too many"],
)
def test_a_refused_list_adds_nothing_and_stays_in_the_form(text, error, monkeypatch):
    monkeypatch.setattr(words, "MOST_WORDS", 2)

    page = paste(text).text

    assert error in page
    assert text in page
    assert listed() == []
