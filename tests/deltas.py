from itertools import chain, repeat


class Decoder:
    """What static/js/deltas.js does."""

    def __init__(self):
        self.blocks = []

    def __call__(self, delta):
        self.blocks = list(map(_pieces_of, delta.split("<<"), chain(self.blocks, repeat([]))))
        return "".join(map("<".join, self.blocks))

    def page_text(self, message):
        """Any socket message as the page reads it. Only a delta needs decoding."""
        return self(message) if message[0] in "+=" else message


def _pieces_of(steps, previous):
    pieces = []
    for step in steps.split("<"):
        kind, rest = step[0], step[1:]
        pieces += [rest] if kind == "+" else previous[slice(*map(int, rest.split(":")))]
    return pieces
