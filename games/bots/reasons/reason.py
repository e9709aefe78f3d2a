from dataclasses import dataclass
from enum import StrEnum, auto


class Kind(StrEnum):
    # Reasons to play a mud card.
    WINS = auto()
    MUD_FOR_ALL = auto()
    MUD_THEN_DOOR = auto()
    MUD_IN_BARN = auto()
    MUD_UNDER_ROD = auto()
    ONE_TO_GO = auto()
    NO_RAIN_ABOUT = auto()
    THREAT_MAY_BE_EMPTY = auto()
    PROGRESS = auto()
    # Reasons to play a wash card.
    STOP_NEXT = auto()
    STOP = auto()
    STOP_SOONER = auto()
    STOP_LIKELIER = auto()
    WASH_IN_BARN = auto()
    WASH_BEFORE_DOOR = auto()
    WASH_LEADER = auto()
    SETBACK = auto()
    # Reasons to play a rain card.
    RAIN_STOPS_MANY = auto()
    RAIN_STOPS = auto()
    RAIN_IS_FREE = auto()
    RAIN_PAYS = auto()
    # Reasons to play a barn, door or rod card.
    BARN_FOR_MUDDY = auto()
    BARN_THEN_RAIN = auto()
    RAIN_MAY_COME = auto()
    BARN_THEN_DOOR = auto()
    BARN_THEN_MUD = auto()
    BARN_FOR_LATER = auto()
    SAFE_FOR_GOOD = auto()
    WASH_MAY_COME = auto()
    LIGHTNING_MAY_COME = auto()
    # Reasons to play a lightning card.
    BURN_THEN_RAIN = auto()
    BURN_THEN_WASH = auto()
    BURN_DOOR = auto()
    BURN_FOR_RAIN = auto()
    BURN_SHELTER = auto()
    # Reasons to exchange cards.
    DIG_TO_WIN = auto()
    DIG_FOR_MUD = auto()
    DIG_IN_DISCARDS = auto()
    HOLD_MUD = auto()
    HOLD_RAIN = auto()
    DEAD_CARDS = auto()
    # Reasons why the move that the player made was bad.
    RAIN_HURTS = auto()
    RAIN_WASTED = auto()
    OWN_BARN = auto()
    MUD_WASTED = auto()
    DOOR_CAN_WAIT = auto()
    ROD_CAN_WAIT = auto()
    # Reasons used only in the "pretty" ruleset.
    BEAUTY_WINS = auto()
    DASH_WINS = auto()
    BIRD_WINS = auto()
    NEXT_CARD_WINS = auto()
    STOP_ONE_CARD = auto()
    STOP_MANY = auto()
    LAST_CARD_IN_HAND = auto()
    ONE_CARD_TO_GO = auto()
    NEARER = auto()
    EITHER_WAY = auto()
    BEAUTY_BLOCKS = auto()
    DASH_UNCOVERS_MUD = auto()
    FURTHER = auto()
    DOOR_STOPS_BEAUTY = auto()
    BIRD_PLAYS_BOTH = auto()
    BIRD_RENEWS_HAND = auto()
    DIG_FOR_LAST_CARD = auto()
    NOTHING_TO_GAIN = auto()
    OTHER_WAY_NEARER = auto()
    MUD_BEFORE_BEAUTY = auto()
    BEAUTY_ON_CLEAN = auto()
    BIRD_DRAWS_MORE = auto()
    DIG_FOR_PROGRESS = auto()
    HANDS_OVER_THE_WIN = auto()
    HELPS_A_RIVAL = auto()
    HURTS_OWN_ROW = auto()
    MIXES_THE_WAYS = auto()
    GOOD_CARD_WASTED = auto()


# These generic reasons only describe what a card does, so specific reasons are preferred.
_GENERAL = {
    Kind.PROGRESS,
    Kind.SETBACK,
    Kind.BARN_FOR_LATER,
    Kind.BURN_SHELTER,
    Kind.NEARER,
    Kind.FURTHER,
    Kind.BIRD_RENEWS_HAND,
    Kind.NOTHING_TO_GAIN,
}


@dataclass(frozen=True, slots=True)
class Reason:
    """An explanation of a move: `kind` selects a sentence, and the other fields fill it in."""

    kind: Kind
    seat: int  # The seat of the player whose move is being explained.
    rival: int | None = None
    other: int | None = None  # A second opponent, for sentences that compare two opponents.
    count: int | None = None
    second_count: int | None = None

    @property
    def is_specific(self) -> bool:
        return self.kind not in _GENERAL
