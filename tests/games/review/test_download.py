import pytest
from django.urls import reverse

from games.models import StoredReview
from games.rules import move_to_json
from tests.finished import ended_after, reviewed, with_a_missed_win
from tests.matches import in_english, people

pytestmark = pytest.mark.django_db


def url(match):
    return reverse("review_file", args=[match.code])


def test_the_file_holds_the_review_with_its_reasons_as_plain_text():
    match, missed, winning = with_a_missed_win(*(users := people(2)))
    review, browser = reviewed(match), in_english(users[winning.seat])
    assert url(match) in browser.get(reverse("review", args=[match.code])).text

    answer = browser.get(url(match))

    assert answer["Content-Disposition"].startswith("attachment;")
    file = answer.json()
    assert list(file) == ["format", "version", "players", "chances", "decisions", "turning_points"]
    assert file["players"] == [
        {"name": user.name, "bot": None, "skill": score.skill, "luck": score.luck}
        for user, score in zip(users, review.scores, strict=True)
    ]
    assert len(file["chances"]) == len(file["decisions"]) + 1 == match.move_count + 1
    mistake, name = file["decisions"][missed - 1], users[winning.seat].name
    released = {"number", "seat", "move", "verdict", "cost", "better", "reason"}
    assert set(mistake) == released | {"options"}
    assert mistake["options"][0] == {"move": move_to_json(winning), "chance": 1}
    assert mistake["better"] == move_to_json(winning)
    assert mistake["reason"] == f"This is {name}'s last clean pig, so mud wins the game."
    assert {one["reason"] for one in file["decisions"] if not one["better"]} == {None}


def test_asking_for_the_file_starts_the_review_and_says_when_to_ask_again(client):
    match = ended_after(0, *people(2))
    waiting = client.get(url(match))
    assert (waiting.status_code, waiting["Retry-After"]) == (202, "2")
    assert waiting.json() == {"state": "waiting"}

    StoredReview.objects.filter(match=match).update(state="failed")
    failed = client.get(url(match))
    assert (failed.status_code, failed["Retry-After"]) == (503, "300")
