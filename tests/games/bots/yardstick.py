"""The yardstick as first written, on the engine protocol. `normal` must choose as it does."""


def dirty(row):
    return sum("dirty" in pig for pig in row)


def worth(move, view):
    me, pigs = view["seat"], view["pigs"]
    if "exchange" in move:
        return 0.1 * sum(-1 if card == "mud" else 1 for card in move["exchange"])
    card = move["play"]
    if card == "rain":
        exposed = [sum(pig == ["dirty"] for pig in row) for row in pigs]
        return 4 * (max(n for seat, n in enumerate(exposed) if seat != me) - exposed[me]) - 1
    seat, index = move["target"]
    pig, row = pigs[seat][index], pigs[seat]
    threat = 3 if dirty(row) == len(row) - 1 else dirty(row) / len(row)
    if card == "mud":
        return 100 if dirty(row) == len(row) - 1 else 5 + len(pig) / 10
    if card == "wash":
        return 3 + threat + len(pig) / 10
    if card == "lightning":
        return -1 if seat == me else 1 + threat / 2 + len(pig) / 2
    return {"door": 3.5, "barn": 2, "rod": 1}[card] + len(pig) / 2


def sensible(view, rng):
    return max(view["legal"], key=lambda move: (worth(move, view), rng.random()))
