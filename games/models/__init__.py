from games.models.chat import ChatMessage
from games.models.log import MatchEvent, Seed, StoredMove
from games.models.match import Match
from games.models.policy import Origin
from games.models.presence import Presence, Pulse, Worker
from games.models.rating import POOL, Rating, RatingChange, RatingEntry, WeeklyScore
from games.models.review import StoredReview
from games.models.room import Member, PlaceRequest, Room
from games.models.rulesets import RulesetName
from games.models.seat import Seat, SeatRequest
from games.models.ticket import Ticket
from games.models.time_controls import CLOCKS, DEFAULT_CLOCK, SLOW_CLOCKS, TimeControl

__all__ = [
    "CLOCKS",
    "DEFAULT_CLOCK",
    "POOL",
    "SLOW_CLOCKS",
    "ChatMessage",
    "Match",
    "MatchEvent",
    "Member",
    "Origin",
    "PlaceRequest",
    "Presence",
    "Pulse",
    "Rating",
    "RatingChange",
    "RatingEntry",
    "Room",
    "RulesetName",
    "Seat",
    "SeatRequest",
    "Seed",
    "StoredMove",
    "StoredReview",
    "Ticket",
    "TimeControl",
    "WeeklyScore",
    "Worker",
]
