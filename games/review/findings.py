"""The parts of the analysis that are about the whole match: its graph, scores and highlights."""

from collections import defaultdict
from operator import attrgetter
from typing import Any

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from games.bots.review import SkillBand, Verdict
from games.replays.positions import Viewpoint, move_list
from games.review import graph, outcome, wording
from games.review.commentary import Commentary
from khouki_site.common.persian import local_digits

# For very long matches: the most mistakes to list, and the most rows in the table of win chances.
MOST_MISTAKES, MOST_ROWS = 60, 150
HIGHLIGHTED_POSITIONS = 12  # At the replay's usual pace, these take about 20 seconds.


def findings(commentary: Commentary, moves: int, viewpoint: Viewpoint) -> dict[str, Any]:
    replay, review, narrator = commentary.replay, commentary.review, commentary.narrator
    players = [_player(commentary, seat.index) for seat in replay.seats]
    rows = graph.evenly_spaced(replay.last, most=MOST_ROWS)
    marks = _marks(commentary)
    return {
        "you": commentary.you,
        "move_list": move_list(replay, moves, viewpoint, describe=narrator.move, marks=marks),
        "highlights": " ".join(map(str, highlights(commentary))),
        "view_box": graph.view_box(review.chances),
        "bands": graph.bands(review.chances),
        "dots": [
            (
                graph.across(review.chances, mistake.number - 1),
                graph.down(review.chances, mistake.number - 1, mistake.seat),
            )
            for player in players
            for mistake in player["mistakes"]
        ],
        "turning_points": [
            graph.across(review.chances, point.number) for point in review.turning_points
        ],
        "rows": [(at, wording.percents(review.chances[at])) for at in rows],
        "leavings": [(narrator.names[seat], at) for seat, at in outcome.leavings(replay).items()],
        "players": sorted(players, key=lambda player: not player["is_you"]),
    }


def highlights(commentary: Commentary) -> list[int]:
    """Return the positions that lead up to each turning point and to the end, in order."""
    replay = commentary.replay
    ends = {replay.last, *(point.number for point in commentary.review.turning_points)}
    start = replay.match.practice_from or 0
    # Step back from each of `ends` in turn until there are enough positions. A position that leads
    # up to two of them counts once, which leaves room to go further back.
    earlier = (end - back for back in range(HIGHLIGHTED_POSITIONS) for end in sorted(ends))
    return sorted(list(dict.fromkeys(at for at in earlier if at >= start))[:HIGHLIGHTED_POSITIONS])


def _player(commentary: Commentary, seat: int) -> dict[str, Any]:
    replay, score = commentary.replay, commentary.review.scores[seat]
    mistakes = [one for one in commentary.review.mistakes if one.seat == seat]
    costliest = sorted(mistakes, key=attrgetter("cost"), reverse=True)
    listed = sorted(costliest[: MOST_MISTAKES // len(replay.seats)], key=attrgetter("number"))
    return {
        "seat": replay.seats[seat],
        "is_you": seat == commentary.you,
        "sentence": commentary.narrator.score(seat, score),
        "skill": None if score.skill is None else round(score.skill),
        "played_well": score.skill_band in (SkillBand.GOOD, SkillBand.EXCELLENT),
        "luck": wording.luck_out_of_five(score),
        "mistakes": listed,
        "unlisted": len(mistakes) - len(listed),
    }


def _marks(commentary: Commentary) -> dict[int, SafeString]:
    """Map move numbers to turning point and mistake labels. A template would be too slow."""
    marks: dict[int, SafeString] = defaultdict(SafeString)
    for place, point in enumerate(commentary.review.turning_points, 1):
        marks[point.number] += format_html(
            '<b class="badge" role="img" aria-label="{}">{}</b>',
            gettext("Turning point"),
            local_digits(place),
        )
    labels = {Verdict.MISTAKE: gettext("Mistake"), Verdict.BLUNDER: gettext("A big mistake")}
    for one in commentary.review.mistakes:
        link = f'data-goes data-from="{one.seat}" href="?move={one.number - 1}&amp;seat={one.seat}"'
        label = escape(labels[one.verdict])
        marks[one.number] += SafeString(f'<a class="mark {one.verdict}" {link}>{label}</a>')
    return marks
