"""The elements that hold a table's rendered parts.

They are built at every move, so they avoid templates for speed. Nothing is escaped here: pass only
safe HTML, numbers and class names, never text that a user typed.
"""

from collections.abc import Iterable

from django.utils.safestring import SafeString


class Blocks(tuple[str, ...]):
    """One element's HTML, not yet joined. A socket compares each block with its last version."""

    __slots__ = ()

    def __str__(self) -> SafeString:
        return SafeString("".join(self))


Fragment = str | Blocks  # An element that replaces the one with the same id on a live page.


def table(facts: str, me: object, board: Iterable[str], dock: Iterable[str]) -> Blocks:
    shared = f'<div id="table" class="table" data-table {facts}'
    own = f' data-me="{"" if me is None else me}"><div class="seats">'
    return Blocks((shared, own, *board, "</div>", *dock, "</div>"))


def seat(looks: str, index: object, header: str, pen: str, open_hand: str = "") -> SafeString:
    return SafeString(
        f'<section class="{looks}" data-seat="{index}" aria-labelledby="n{index}">'
        f'{header}<div class="pen">{pen}</div>{open_hand}</section>'
    )


def centre(piles: str, log: str, reason: str = "") -> SafeString:
    return SafeString(f'<div class="centre">{piles}{reason}<ol class="log">{log}</ol></div>')


def logged_move(number: object, what: str, sentence: str) -> SafeString:
    return SafeString(f'<li value="{number}" data-play="{what}">{sentence}</li>')


def dock(*content: str) -> Blocks:
    return Blocks(('<div class="dock">', *content, "</div>"))


def hand(label: str, cards: str) -> SafeString:
    return SafeString(f'<div class="hand" role="group" aria-label="{label}">{cards}</div>')
