import json

from games.live.deltas import BOUNDARY


class Decoder:
    """What static/js/deltas.js does."""

    def __init__(self):
        self.pieces = []

    def __call__(self, delta):
        runs = [
            [one] if isinstance(one, str) else self.pieces[slice(*one)] for one in json.loads(delta)
        ]
        self.pieces = [piece for run in runs for piece in run]
        return BOUNDARY.join(self.pieces)
