from games.live.deltas import BOUNDARY


class Decoder:
    """What static/js/deltas.js does."""

    def __init__(self):
        self.pieces = []

    def __call__(self, delta):
        self.pieces = [piece for step in delta.split(BOUNDARY) for piece in self._pieces_of(step)]
        return BOUNDARY.join(self.pieces)

    def page_text(self, message):
        """Any socket message as the page reads it. Only a delta needs decoding."""
        return self(message) if message[0] in "+=" else message

    def _pieces_of(self, step):
        kind, rest = step[0], step[1:]
        return [rest] if kind == "+" else self.pieces[slice(*map(int, rest.split(":")))]
