"""Sorts mistakes into a few kinds that a child can recognise, by what the player could see."""

from collections.abc import Iterator

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from games.bots.reasons.facts import Facts, play_of
from games.bots.sight import winning_move, wins_this_turn
from games.rules import HAND_SIZE, Card, Move, Pig, View


class Slip(TextChoices):
    """Kinds of mistake, most serious first. A label tells a player their most common kind."""

    MISSED_WIN = "missed_win", _("Your most common mistake is missing a move that wins the game.")
    HELPED_RIVAL = (
        "helped_rival",
        _("Your most common mistake is playing a card that brings a rival nearer to winning."),
    )
    IGNORED_THREAT = (
        "ignored_threat",
        _("Your most common mistake is not stopping a rival who needs just one more card to win."),
    )
    HURT_OWN_PIGS = (
        "hurt_own_pigs",
        _("Your most common mistake is playing a card that sets your own pigs back."),
    )
    MUD_IN_THE_OPEN = (
        "mud_in_the_open",
        _("Your most common mistake is leaving a muddy pig out in the rain when you have a barn."),
    )
    STOOD_STILL = (
        "stood_still",
        _("Your most common mistake is passing up a move that brings you nearer to winning."),
    )
    SPARED_RIVAL = (
        "spared_rival",
        _("Your most common mistake is passing up a good chance to set a rival back."),
    )
    KEPT_CARDS = (
        "kept_cards",
        _("Your most common mistake is holding on to your cards when new ones would help more."),
    )


def slip_of(view: View, made: Move, better: Move) -> Slip | None:
    """The gravest kind that fits a mistake, or None if none does."""
    return next(_fitting(Facts(view), made, better), None)


def _fitting(facts: Facts, made: Move, better: Move) -> Iterator[Slip]:
    view, own, rivals = facts.view, facts.seat, facts.rivals
    if winning_move(view) and not wins_this_turn(made, view):
        yield Slip.MISSED_WIN
    by_made, by_better = _setbacks(facts, made), _setbacks(facts, better)
    if any(by_made[rival] < min(0, by_better[rival]) for rival in rivals):
        yield Slip.HELPED_RIVAL
    # After a bird card the player moves again, so they may still make the better move this turn.
    if (then := view.going_on_after(made)) and better in then.legal:
        return
    if facts.stopped_by(better) and not facts.stopped_by(made):
        yield Slip.IGNORED_THREAT
    if _sets_back(made, by_made, [own]) and not _sets_back(better, by_better, [own]):
        yield Slip.HURT_OWN_PIGS
    if _uses_a_barn(facts, better) and _in_the_open(facts, made) > _in_the_open(facts, better):
        yield Slip.MUD_IN_THE_OPEN
    if by_better[own] < 0 <= by_made[own]:
        yield Slip.STOOD_STILL
    if _sets_back(better, by_better, rivals) and not _sets_back(made, by_made, rivals):
        yield Slip.SPARED_RIVAL
    if _cards_drawn_for(better) > _cards_drawn_for(made):
        yield Slip.KEPT_CARDS


def _setbacks(facts: Facts, move: Move) -> list[int]:
    """For each seat, how many more cards it needs to win after the move. Negative if fewer."""
    to_go = facts.view.ruleset.to_go
    return [
        0 if then == now else min(to_go(then).values()) - min(to_go(now).values())
        for now, then in zip(facts.view.pigs, facts.view.pigs_after(move), strict=True)
    ]


def _sets_back(move: Move, setbacks: list[int], seats: list[int]) -> bool:
    """Whether the move takes one of these seats further from a win, or costs it a barn."""
    burnt = lightning.seat if (lightning := play_of(Card.LIGHTNING, move)) else None
    return any(setbacks[seat] > 0 or (setbacks[seat] == 0 and seat == burnt) for seat in seats)


def _uses_a_barn(facts: Facts, move: Move) -> bool:
    mud = play_of(Card.MUD, move)
    return facts.target(mud)[1].barn if mud else play_of(Card.BARN, move) is not None


def _in_the_open(facts: Facts, move: Move) -> int:
    return facts.view.pigs_after(move)[facts.seat].count(Pig(dirty=True))


def _cards_drawn_for(move: Move) -> int:
    return HAND_SIZE if play_of(Card.BIRD, move) else len(move.cards)
