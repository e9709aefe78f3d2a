"""A short way to write the pigs and cards of a stage."""

from games.rules import Card, Cards, Pig, Row

_TRAITS = {"m": "dirty", "b": "barn", "d": "door", "r": "rod", "p": "pretty"}


def pig(letters: str) -> Pig:
    """Parse one pig: "mb" is muddy and in a barn (see _TRAITS), and "." is clean and outdoors."""
    return Pig(**{_TRAITS[letter]: True for letter in letters.strip(".")})


def pigs(words: str) -> Row:
    return tuple(map(pig, words.split()))


def cards(names: str) -> Cards:
    return tuple(map(Card, names.split()))
