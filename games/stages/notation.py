"""A short way to write the pigs and cards of a stage."""

from games.rules import Card, Cards, Pig, Row

_TRAITS = {"m": "dirty", "b": "barn", "d": "door", "r": "rod", "p": "pretty"}


def pig(letters: str) -> Pig:
    """A letter each for mud, barn, door, rod and pretty, as in "mb". A dot is a bare, clean pig."""
    return Pig(**{_TRAITS[letter]: True for letter in letters.strip(".")})


def pigs(words: str) -> Row:
    return tuple(map(pig, words.split()))


def cards(names: str) -> Cards:
    return tuple(map(Card, names.split()))
