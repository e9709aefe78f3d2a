"""Strategy tips for the rules page, each with win rates measured in the situation it describes."""

from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _

from games.bots.tips import WINS, Tip, Wins

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class ShownTip(NamedTuple):
    card: str
    title: "StrOrPromise"
    advice: "StrOrPromise"
    wins: Wins


TIPS = (
    ShownTip(
        "wash",
        _("Stop the next player"),
        _(
            "If the player after you needs just one more mud, wash one of their pigs. "
            "Your own mud can wait, unless it wins."
        ),
        WINS[Tip.STOP_THE_NEXT_PLAYER],
    ),
    ShownTip(
        "rain",
        _("Rain first, mud later"),
        _(
            "If rain would wash two or more of your rivals' pigs and none of yours, "
            "play it before you put mud in the open."
        ),
        WINS[Tip.RAIN_BEFORE_MUD],
    ),
    ShownTip(
        "mud",
        _("Mud belongs in a barn"),
        _("Give your mud to a pig that has a barn, where rain cannot reach it."),
        WINS[Tip.MUD_IN_A_BARN],
    ),
    ShownTip(
        "back",
        _("Dig for the last mud"),
        _(
            "With one clean pig left and no mud in your hand, "
            "exchange all three cards instead of playing a door or a rod."
        ),
        WINS[Tip.EXCHANGE_FOR_THE_LAST_MUD],
    ),
    ShownTip(
        "barn",
        _("Keep what you have"),
        _("Build a barn for your muddy pig before you put more mud in the open."),
        WINS[Tip.BARN_BEFORE_MORE_MUD],
    ),
)
