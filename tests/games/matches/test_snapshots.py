import pytest

from games.matches import snapshots
from tests.matches import dealt, now_at, people, play_out


@pytest.mark.django_db(transaction=True)
def test_only_the_latest_snapshots_are_kept_and_an_older_one_is_read_again(monkeypatch):
    monkeypatch.setattr(snapshots, "KEPT", 2)
    first = dealt(*people(2))
    view = now_at(first).view(0)
    matches = [first, dealt(*people(2)), dealt(*people(2))]

    assert [bool(snapshots.cached(match.pk)) for match in matches] == [False, True, True]
    assert now_at(first).view(0) == view


@pytest.mark.django_db(transaction=True)
def test_few_finished_matches_are_kept_and_they_push_out_no_live_one(monkeypatch):
    monkeypatch.setattr(snapshots, "KEPT", 2)
    monkeypatch.setattr(snapshots, "KEPT_FINISHED", 1)
    matches = [dealt(*people(2))]
    for _ in range(3):
        matches.append(dealt(*people(2)))
        play_out(matches[-1])

    kept = [snapshots.cached(match.pk) for match in matches]
    assert [snapshot and snapshot.match.state for snapshot in kept] == [
        "playing",
        None,
        None,
        "finished",
    ]
