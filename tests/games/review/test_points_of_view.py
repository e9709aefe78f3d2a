"""Words every move and reason for the mover, the target, a third player and a stranger."""

import re
from dataclasses import replace
from itertools import product

import pytest
from django.utils import translation
from django.utils.html import strip_tags

from games.bots.reasons import Kind, Reason, reason_for
from games.bots.review import Cause, TurningPoint
from games.review.wording import Narrator
from games.rules import CLASSIC, PRETTY, Card, Exchange, Pig, Play, Turn, View
from games.table import words
from games.table.reasons import why

MOVER, TARGET, THIRD, STRANGER = READERS = (0, 1, 2, None)
NAMES = {"en": ("Sara", "Nima", "Omid"), "fa": ("سارا", "نیما", "امید")}
YOU = {
    "en": r"\b[Yy]our?\b",
    # "You", "yours" and "yourself", the possessive on the game's nouns, and second-person verbs.
    "fa": r"\b(تو(?! گل)|توست|خودت|\S*(خوک|دست|اصطبل|کارت‌های|خوک‌های)ت"
    r"|ن?داری|\S*(کردی|شستی|ساختی|آوردی|گذاشتی|برداشتی|دادی|کنی|برده‌ای))\b",
}
OWN = {"en": r"\bown\b", "fa": "خودش|خودت"}
ON_ANYONE = (Card.LIGHTNING, Card.BEAUTY, Card.DASH)
MOVES = [
    Exchange((Card.ROD,)),
    Exchange((Card.MUD, Card.ROD, Card.ROD)),
    *(Play(card) for card in Card if not card.needs_target),
    *(Play(card, MOVER, 0) for card in Card if card.needs_target and card is not Card.WASH),
    *(Play(card, TARGET, 0) for card in (Card.WASH, *ON_ANYONE)),
]
SEEN = View(MOVER, (), ((Pig(),),) * 3, 0, (), (), MOVER, ruleset=PRETTY)


@pytest.fixture(params=NAMES)
def language(request):
    with translation.override(request.param):
        yield request.param


def read(html, language):
    """Return whether the text says "you", and the seats that it names."""
    text = strip_tags(html)
    assert not re.search("[{}]" if language == "en" else "[a-z0-9{}]", text), text
    named = {seat for seat, name in enumerate(NAMES[language]) if name in text}
    return bool(re.search(YOU[language], text)), named


def owner_of(move):
    return move.seat if isinstance(move, Play) else None


def test_a_move_that_was_made(language):
    for reader in READERS:
        said = [Narrator(NAMES[language], reader).move(Turn(MOVER, move)) for move in MOVES]
        assert len(set(said)) == len(MOVES)
        for move, text in zip(MOVES, said, strict=True):
            involved = {MOVER, owner_of(move)} - {None}
            assert read(text, language) == (reader in involved, involved - {reader}), text


def test_a_move_that_could_have_been_made(language):
    for reader, move in product(READERS, MOVES):
        text = words.choice(move, SEEN, NAMES[language], reader=reader)
        owner = owner_of(move) if move.cards[0] in (Card.WASH, *ON_ANYONE) else None
        is_yours = owner is not None and owner == reader
        assert read(text, language) == (is_yours, {owner} - {None, MOVER, reader}), text
        assert bool(re.search(OWN[language], text)) == (owner == MOVER), text


def test_a_reason(language):
    for reader, kind in product(READERS, Kind):
        reason = Reason(kind, MOVER, rival=TARGET, other=THIRD, count=2, second_count=3)
        text = why(reason, NAMES[language], you=reader == MOVER)
        says_you, named = read(text, language)
        assert MOVER not in named if reader == MOVER else not says_you, text


def test_a_turning_point(language):
    for reader, cause, swing in product(READERS, Cause, (0.2, -0.2)):
        text = Narrator(NAMES[language], reader).turning_point(TurningPoint(1, MOVER, swing, cause))
        assert read(text, language) == (reader == MOVER, {MOVER} - {reader}), text


@pytest.mark.parametrize(
    ("card", "threat", "kind"),
    [(Card.ROD, Card.LIGHTNING, Kind.ROD_CAN_WAIT), (Card.DOOR, Card.WASH, Kind.DOOR_CAN_WAIT)],
)
def test_a_card_is_said_to_wait_only_if_the_better_move_keeps_it(card, threat, kind):
    pigs = ((Pig(dirty=True, barn=True), *[Pig()] * 4), (Pig(),) * 5)
    used_up = (threat,) * CLASSIC.card_counts[threat]
    hand = (Card.MUD, Card.BARN, card)
    seen = replace(SEEN, hand=hand, pigs=pigs, draw_pile=30, discard_pile=used_up, ruleset=CLASSIC)

    def kind_for(*exchanged):
        reason = reason_for(seen, Exchange(exchanged), Play(card, MOVER, 0))
        return reason and reason.kind

    assert kind_for(Card.MUD) == kind
    assert kind_for(Card.MUD, card) != kind
