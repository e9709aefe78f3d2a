"""A reason for a move, as one sentence that a ten-year-old understands."""

from collections.abc import Sequence

from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from games.bots.reasons import Kind, Reason
from khouki_site.common.persian import local_digits
from khouki_site.common.template_tags import bdi

# Each sentence is worded to suit every {count} that it can get, so none needs plural forms.
_SENTENCES = {
    Kind.WINS: _("This is your last clean pig, so mud wins the game."),
    Kind.MUD_FOR_ALL: _(
        "You have {count} clean pigs left and enough mud for them, so race for the win."
    ),
    Kind.MUD_THEN_DOOR: _("Once this pig is muddy, the door in your hand can keep washes off it."),
    Kind.MUD_IN_BARN: _("This pig has a barn, so rain cannot wash its mud off."),
    Kind.MUD_UNDER_ROD: _(
        "This pig's barn has a rod, so lightning can never leave it out in the rain."
    ),
    Kind.ONE_TO_GO: _("After this mud, you need just one more to win."),
    Kind.NO_RAIN_ABOUT: _(
        "No other player can be holding rain now, so this mud needs no barn yet."
    ),
    Kind.THREAT_MAY_BE_EMPTY: _(
        "{rival} needs one more mud, but played none last turn and may have none."
    ),
    Kind.PROGRESS: _("Only mud wins the game, and this one leaves just {count} pigs to go."),
    Kind.STOP_NEXT: _("{rival} plays next and needs just one more mud, so wash first."),
    Kind.STOP: _("{rival} needs just one more mud to win, so wash first."),
    Kind.STOP_SOONER: _(
        "{rival} and {other} each need just one more mud, but {rival} plays first."
    ),
    Kind.STOP_LIKELIER: _(
        "{rival} and {other} each need just one more mud, but {other} played none last turn and "
        "may have none."
    ),
    Kind.WASH_IN_BARN: _(
        "Rain cannot reach {rival}'s pig in its barn, so that is the one to use a wash on."
    ),
    Kind.WASH_BEFORE_DOOR: _("Wash {rival}'s pig now, before a door shuts its barn."),
    Kind.WASH_LEADER: _("{rival} has the most muddy pigs, and a wash takes one away."),
    Kind.SETBACK: _("After a wash, {rival} needs one more mud than before."),
    Kind.RAIN_STOPS_MANY: _("One rain sets back {count} players who each need just one more mud."),
    Kind.RAIN_STOPS: _(
        "{rival} needs just one more mud to win, and rain washes {count} of their pigs."
    ),
    Kind.RAIN_IS_FREE: _("Right now rain washes none of your pigs, and {count} of the other pigs."),
    Kind.RAIN_PAYS: _(
        "Rain washes only {second_count} of your pigs, and {count} of the other pigs."
    ),
    Kind.BARN_FOR_MUDDY: _("Rain cannot hurt a clean pig, so the muddy one needs the barn more."),
    Kind.BARN_THEN_RAIN: _(
        "With this pig in a barn first, the rain in your hand will not wash it."
    ),
    Kind.RAIN_MAY_COME: _(
        "With {count} of the rain cards still unseen, this muddy pig needs a barn."
    ),
    Kind.BARN_THEN_DOOR: _(
        "Once this muddy pig has a barn, the door in your hand can keep washes off it."
    ),
    Kind.BARN_THEN_MUD: _(
        "Barn first, mud after: mud is safe in the hand, but rain can wash it off a pig with no "
        "barn."
    ),
    Kind.BARN_FOR_LATER: _("A barn now will keep the rain off this pig once it is muddy."),
    Kind.SAFE_FOR_GOOD: _("With a barn, a door and a rod, this pig stays muddy for good."),
    Kind.WASH_MAY_COME: _(
        "With {count} of the wash cards still unseen, this muddy pig needs a door."
    ),
    Kind.LIGHTNING_MAY_COME: _(
        "With {count} of the lightning cards still unseen, this barn needs a rod."
    ),
    Kind.BURN_THEN_RAIN: _(
        "Once its barn is gone, the rain in your hand can wash {rival}'s muddy pig."
    ),
    Kind.BURN_THEN_WASH: _(
        "Lightning takes the door too, and then the wash in your hand can reach {rival}'s pig."
    ),
    Kind.BURN_DOOR: _("Nothing can wash {rival}'s pig until lightning takes its barn and door."),
    Kind.BURN_FOR_RAIN: _(
        "This leaves {rival}'s muddy pig in the open, with {count} of the rain cards still unseen."
    ),
    Kind.BURN_SHELTER: _(
        "Without this barn, {rival} has one place fewer to keep mud out of the rain."
    ),
    Kind.DIG_TO_WIN: _(
        "You need just one more mud and hold none, and {count} new cards are {count} tries at "
        "finding it."
    ),
    Kind.DIG_FOR_MUD: _(
        "You hold no mud, and {count} new cards are {count} tries at the {second_count} mud cards"
        " still unseen."
    ),
    Kind.DIG_IN_DISCARDS: _(
        "You hold no mud, and this exchange shuffles {count} used mud cards back into the pile."
    ),
    Kind.HOLD_MUD: _(
        "No barn is free for the mud, so with {count} of the rain cards still unseen it is safer "
        "in the hand."
    ),
    Kind.HOLD_RAIN: _(
        "You have no muddy pig in the open, so keep the rain for when it washes more of the others."
    ),
    Kind.DEAD_CARDS: _("Exchanging gets rid of {count} of the cards that fit no pig right now."),
    Kind.RAIN_HURTS: _("Rain washes {count} of your own pigs, and no other player loses more."),
    Kind.RAIN_WASTED: _("No muddy pig is in the open, so rain washes nothing now."),
    Kind.OWN_BARN: _("Lightning on your own barn leaves your pig out in the rain."),
    Kind.MUD_WASTED: _("Mud is the only card that wins, so it is too good to exchange."),
    Kind.DOOR_CAN_WAIT: _("No other player can be holding a wash now, so the door can wait."),
    Kind.ROD_CAN_WAIT: _("No other player can be holding lightning now, so the rod can wait."),
    Kind.BEAUTY_WINS: _("This makes the whole row pretty, which wins the game."),
    Kind.DASH_WINS: _(
        "This pig is muddy underneath, so the whole row is muddy, which wins the game."
    ),
    Kind.BIRD_WINS: _("After the bird, the rest of the hand wins the game in this same turn."),
    Kind.NEXT_CARD_WINS: _(
        "After this, the last card in the hand wins the game in this same turn."
    ),
    Kind.STOP_ONE_CARD: _("{rival} needs just one more card to win, and this sets them back."),
    Kind.STOP_MANY: _("This sets back {count} players who each need just one more card."),
    Kind.LAST_CARD_IN_HAND: _(
        "After this, a win takes just one more card, and it is already in the hand."
    ),
    Kind.ONE_CARD_TO_GO: _("After this, a win takes just one more card."),
    Kind.NEARER: _("This brings a win nearer: {count} cards to go."),
    Kind.EITHER_WAY: _("This pig keeps its mud safe underneath, so it can help either way to win."),
    Kind.BEAUTY_BLOCKS: _("While this pig is pretty, {rival} cannot win with muddy pigs."),
    Kind.DASH_UNCOVERS_MUD: _(
        "This pig is muddy underneath, and that counts only once it is not pretty."
    ),
    Kind.FURTHER: _("This sets {rival} back: they need {count} cards to win."),
    Kind.DOOR_STOPS_BEAUTY: _("Behind a door, nobody can wash this muddy pig or make it pretty."),
    Kind.BIRD_PLAYS_BOTH: _(
        "Both other cards do some good now, and the bird plays them in one turn."
    ),
    Kind.BIRD_RENEWS_HAND: _(
        "The bird uses up the whole hand in one turn, and three new cards follow."
    ),
    Kind.DIG_FOR_LAST_CARD: _(
        "A win takes just one more card, and {count} new cards are {count} tries at finding it."
    ),
    Kind.NOTHING_TO_GAIN: _("What is exchanged brings no win nearer now, and sets nobody back."),
    Kind.OTHER_WAY_NEARER: _("This brings the other way to win nearer: {count} cards to go on it."),
    Kind.MUD_BEFORE_BEAUTY: _(
        "Mud first: a muddy pig can still be made pretty, but a pretty pig takes no mud."
    ),
    Kind.BEAUTY_ON_CLEAN: _(
        "This pig is clean underneath, so a dash alone will not give {rival} a muddy pig."
    ),
    Kind.BIRD_DRAWS_MORE: _(
        "After the bird the other cards can still be used, and three new cards follow instead of "
        "{count}."
    ),
    Kind.DIG_FOR_PROGRESS: _(
        "{count} new cards are {count} tries at the {second_count} unseen cards that bring a win "
        "nearer."
    ),
    Kind.HANDS_OVER_THE_WIN: _(
        "The move that was made completes {rival}'s row, and hands them the win."
    ),
    Kind.HELPS_A_RIVAL: _("The move that was made brings {rival} nearer to a win."),
    Kind.HURTS_OWN_ROW: _("The move that was made leaves you further from a win."),
    Kind.MIXES_THE_WAYS: _(
        "The move that was made leaves a mix of muddy and pretty pigs, and no win nearer."
    ),
    Kind.GOOD_CARD_WASTED: _(
        "The exchange that was made throws away a card that brings a win nearer."
    ),
}
# Third-person versions of the sentences that say "you", for a reader who is not the player.
_ABOUT_A_PLAYER = {
    Kind.WINS: _("This is {name}'s last clean pig, so mud wins the game."),
    Kind.MUD_FOR_ALL: _(
        "{name} has {count} clean pigs left and enough mud for them, and can race for the win."
    ),
    Kind.MUD_THEN_DOOR: _(
        "Once this pig is muddy, the door in {name}'s hand can keep washes off it."
    ),
    Kind.ONE_TO_GO: _("After this mud, {name} needs just one more to win."),
    Kind.RAIN_IS_FREE: _(
        "Right now rain washes none of {name}'s pigs, and {count} of the other pigs."
    ),
    Kind.RAIN_PAYS: _(
        "Rain washes only {second_count} of {name}'s pigs, and {count} of the other pigs."
    ),
    Kind.BARN_THEN_RAIN: _(
        "With this pig in a barn first, the rain in {name}'s hand will not wash it."
    ),
    Kind.BARN_THEN_DOOR: _(
        "Once this muddy pig has a barn, the door in {name}'s hand can keep washes off it."
    ),
    Kind.BURN_THEN_RAIN: _(
        "Once its barn is gone, the rain in {name}'s hand can wash {rival}'s muddy pig."
    ),
    Kind.BURN_THEN_WASH: _(
        "Lightning takes the door too, and then the wash in {name}'s hand can reach {rival}'s pig."
    ),
    Kind.DIG_TO_WIN: _(
        "{name} needs just one more mud and holds none, and {count} new cards are {count} tries "
        "at finding it."
    ),
    Kind.DIG_FOR_MUD: _(
        "{name} holds no mud, and {count} new cards are {count} tries at the {second_count} mud "
        "cards still unseen."
    ),
    Kind.DIG_IN_DISCARDS: _(
        "{name} holds no mud, and this exchange shuffles {count} used mud cards back into the pile."
    ),
    Kind.HOLD_RAIN: _(
        "{name} has no muddy pig in the open, so the rain is worth keeping for when it washes "
        "more of the others."
    ),
    Kind.RAIN_HURTS: _("Rain washes {count} of {name}'s own pigs, and no other player loses more."),
    Kind.OWN_BARN: _("Lightning on their own barn leaves {name}'s pig out in the rain."),
    Kind.HURTS_OWN_ROW: _("The move that was made leaves {name} further from a win."),
}


def why(reason: Reason, names: Sequence[str], *, you: bool) -> SafeString:
    """Explain a move in a sentence. `names` is indexed by seat. `you` means the reader moved."""
    sentence = _SENTENCES[reason.kind]
    if not you:
        sentence = _ABOUT_A_PLAYER.get(reason.kind, sentence)
    seats = {"name": reason.seat, "rival": reason.rival, "other": reason.other}
    counts = {"count": reason.count, "second_count": reason.second_count}
    return format_html(
        str(sentence),
        **{key: bdi(names[seat]) for key, seat in seats.items() if seat is not None},
        **{key: local_digits(count) for key, count in counts.items() if count is not None},
    )
