from games.bots.review import onlooker
from games.bots.review.judging import as_shown, judge, skill
from games.bots.review.result import Review, SeatScore
from games.bots.review.turning_points import turning_points
from games.bots.simulator.codes import Floats
from games.rules import view
from games.rules.record import Record


def review_record(record: Record) -> Review:
    """Compute the review of a finished or unfinished game. Raises BadRecord."""
    games = list(record.games())
    moves = list(zip(games, record.moves, strict=False))
    movers = [made.seat for made in record.moves]
    chances = [onlooker.chances(game) for game in games]
    views = [view(game, made.seat) for game, made in moves]
    decisions = tuple(map(judge, record.moves, views))
    # Luck is the win chance after the actual draw minus the mean over all possible draws. Its
    # expected value is zero, whatever the players' skill or the network's errors.
    draws = [
        after - onlooker.chances_before_the_draw(game, made.move)
        for (game, made), after in zip(moves, chances[1:], strict=True)
    ]

    def score(seat: int) -> SeatScore:
        dealt = chances[0] - onlooker.chances_before_the_hand(games[0], seat)
        drawn = sum(draw[seat] for draw, mover in zip(draws, movers, strict=True) if mover == seat)
        return SeatScore(skill=skill(decisions, seat), luck=round(float(dealt[seat] + drawn), 4))

    graph = tuple(map(_rounded, chances))
    return Review(
        chances=graph,
        decisions=tuple(map(as_shown, decisions, views)),
        turning_points=turning_points(graph, draws, movers),
        scores=tuple(map(score, range(len(record.players)))),
    )


def _rounded(chances: Floats) -> tuple[float, ...]:
    """Round to four places, adjusting the leader's chance so that the sum is still 1."""
    shares = [round(float(chance), 4) for chance in chances]
    leader = int(chances.argmax())
    shares[leader] = round(shares[leader] + 1 - sum(shares), 4)
    return tuple(shares)
