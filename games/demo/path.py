"""Takes the demo player through the lessons and into the farm path's second chapter."""

from accounts.models import User
from games.demo.playing import play_out
from games.path import services
from games.stages import STAGES
from games.stages.lessons import LESSONS


def walk(player: User) -> None:
    for stage in (*LESSONS, STAGES[len(LESSONS) + 1]):
        play_out(services.begin(user=player, stage=stage).pk)
