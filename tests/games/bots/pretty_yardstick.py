"""The pretty game's yardstick as first written. `normal` must choose as it does."""


def looks(pig):
    return "pretty" if "pretty" in pig else "dirty" if "dirty" in pig else "clean"


def progress(row):
    """How many pigs the row has on its better way to a win. A door rules the pretty way out."""
    shown = [looks(pig) for pig in row]
    return max(
        shown.count("dirty"), 0 if any("door" in pig for pig in row) else shown.count("pretty")
    )


def changed(row, index, card):
    pig = set(row[index]) ^ {"dirty" if card in ("mud", "wash") else "pretty"}
    return [*row[:index], pig, *row[index + 1 :]]


def worth(move, view):
    me, pigs = view["seat"], view["pigs"]
    if "exchange" in move:
        return 0.1 * sum(
            -1 if card in ("mud", "beauty", "bird") else 1 for card in move["exchange"]
        )
    card = move["play"]
    if card == "bird":
        useful = {
            each["play"]
            for each in view["legal"]
            if each.get("play", "bird") != "bird" and worth(each, view) > 1
        }
        return 50 if sum(held in useful for held in view["hand"]) == 2 else -1
    if card == "rain":
        lost = [
            progress(row) - progress([[] if pig == ["dirty"] else pig for pig in row])
            for row in pigs
        ]
        return 4 * (max(n for seat, n in enumerate(lost) if seat != me) - lost[me]) - 1
    seat, index = move["target"]
    pig, row = pigs[seat][index], pigs[seat]
    if card in ("mud", "wash", "beauty", "dash"):
        before, after = progress(row), progress(changed(row, index, card))
        if seat == me:
            return 100 if after == len(row) else 5 + len(pig) / 10 if after > before else -1
        if after >= before:
            return -100 if after == len(row) else -1
        return 6 if before == len(row) - 1 else 3 + before / len(row)
    if card == "lightning":
        return -1 if seat == me else 1 + len(pig) / 2 if looks(pig) == "dirty" else 0.2
    if sum(looks(each) == "pretty" for each in row) > sum(looks(each) == "dirty" for each in row):
        return 0.05
    return {"door": 3.5, "barn": 2, "rod": 1}[card] + len(pig) / 2


def sensible(view, rng):
    return max(view["legal"], key=lambda move: (worth(move, view), rng.random()))
