from typing import Any

from django import template
from django.utils.translation import gettext

from accounts.models import User
from games.models import Match
from games.models.bot_characters import bot_face, bot_name
from games.path.progress import Progress
from games.path.selectors import games_of_the_try
from games.rules import Card, Pig
from games.stages import STAGES, Challenge
from games.stages.feats import Feat
from games.stages.stage import Rival
from games.table import words
from khouki_site.common.persian import local_digits

register = template.Library()


@register.filter
def feat_sentence(feat: Feat) -> str:
    return gettext(feat.sentence) % {"count": local_digits(feat.number)}


@register.filter
def rival_name(rival: Rival) -> str:
    return bot_name(rival.level, rival.character)


@register.filter
def rival_face(rival: Rival) -> str:
    return bot_face(rival.level, rival.character)


@register.filter
def card_name(card: Card) -> str:
    return str(words.CARD_NAMES[card])


@register.filter
def pig_name(pig: Pig, index: int) -> str:
    return words.pig_name(pig, index)


@register.simple_tag
def path_progress(user: object) -> Progress:
    return Progress.of(user if isinstance(user, User) else None)


@register.simple_tag
def outcome_of(match: Match) -> dict[str, Any]:
    """The stars and feats earned in this match, which may be fewer than the player's best."""
    stage, games = match.stage, games_of_the_try(match)
    assert stage is not None
    stars = stage.stars(games)
    feats = stage.feats if isinstance(stage, Challenge) else ()
    return {
        "stars": stars,
        "feats": [(feat, stars and feat.holds(games)) for feat in feats],
        "next_stage": STAGES.get(stage.number + 1),
    }
