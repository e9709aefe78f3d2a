"""Stages 1 to 6, which teach the classic cards. Tests check that every way through them wins."""

from games.bots import Level
from games.rules import Card
from games.rules.reasons import gettext_noop as _
from games.stages.notation import cards, pig, pigs
from games.stages.stage import Cue, Lesson, Rival, Step

MUD, RAIN, BARN, WASH = Cue(Card.MUD), Cue(Card.RAIN), Cue(Card.BARN), Cue(Card.WASH)
EXCHANGE = Cue()
LAST_MUD = _("One clean pig is left. Get it muddy, and you win!")

LESSONS = (
    Lesson(
        number=1,
        title=_("Mud, lovely mud"),
        story=_("Pigs hate being clean. Get all five of yours muddy, and you win."),
        teaches=cards("mud"),
        pigs=pigs(". . . . ."),
        hand=cards("mud mud mud"),
        rivals=(Rival(Level.EASY, 1, pigs(". . . . ."), cards("mud mud mud")),),
        draws=cards("mud mud mud mud mud mud mud mud"),
        steps=(
            Step(_("Your pigs want mud! Tap a card, then one of your pigs."), MUD, MUD),
            Step(_("Splash! Whoever gets all five muddy first wins."), MUD, MUD),
            Step(_("Play one card each turn. A new one comes by itself."), MUD, MUD),
            Step(_("Fluffy is right behind you. More mud!"), MUD, MUD),
            Step(LAST_MUD, MUD),
        ),
    ),
    Lesson(
        number=2,
        title=_("Bath time"),
        story=_("Bubble needs only one more mud. A good scrub will slow that down."),
        teaches=cards("wash"),
        pigs=pigs("m m m . ."),
        hand=cards("mud wash wash"),
        rivals=(Rival(Level.EASY, 4, pigs("m m m m ."), cards("mud mud barn")),),
        draws=cards("mud barn mud barn mud barn"),
        steps=(
            Step(_("Bubble is about to win! Wash one of Bubble's muddy pigs."), WASH, MUD),
            Step(_("Muddy again? The wash makes a rival's pig clean. Use it!"), WASH, MUD),
            Step(_("Bubble has run out of mud. Now get your own pigs muddy."), MUD, BARN),
            Step(LAST_MUD, MUD),
        ),
    ),
    Lesson(
        number=3,
        title=_("A roof and the rain"),
        story=_("Rain washes every pig that is out in the open. Get yours indoors first."),
        teaches=cards("barn rain"),
        pigs=pigs("mb mb m . ."),
        hand=cards("rain barn barn"),
        rivals=(Rival(Level.EASY, 2, pigs("m m m . ."), cards("mud mud mud")),),
        draws=cards("barn barn mud barn mud barn mud"),
        steps=(
            Step(
                _("A barn keeps the rain off. Give one to your muddy pig outside."),
                Cue(Card.BARN, on=pig("m")),
                MUD,
            ),
            Step(_("Rain washes every pig with no barn. Make it rain!"), RAIN, MUD),
            Step(_("Your barns kept your mud safe. Now more mud!"), MUD, MUD),
            Step(LAST_MUD, MUD),
        ),
    ),
    Lesson(
        number=4,
        title=_("Shut the door"),
        story=_("Candy has a brush, and walks right into open barns."),
        teaches=cards("door"),
        pigs=pigs("mbd mbd mbd b ."),
        hand=cards("mud mud door"),
        rivals=(Rival(Level.EASY, 3, pigs(". . . . ."), cards("barn barn wash")),),
        draws=cards("wash barn wash wash mud wash"),
        steps=(
            Step(_("Get the clean pig in your barn muddy."), Cue(Card.MUD, on=pig("b")), WASH),
            Step(
                _("Oh! A barn does not stop a wash. Get that pig muddy again."),
                Cue(Card.MUD, on=pig("b")),
                BARN,
            ),
            Step(
                _("A door keeps the wash out. Shut your muddy pig's barn!"),
                Cue(Card.DOOR),
                Cue(Card.WASH, discards=True),
            ),
            Step(_("Candy could not get in! Now your last pig."), MUD),
        ),
    ),
    Lesson(
        number=5,
        title=_("Thunder and lightning"),
        story=_("Chick's pigs hide in barns with doors. Only lightning gets them out."),
        teaches=cards("lightning"),
        pigs=pigs("mb mb mb . ."),
        hand=cards("rain rain lightning"),
        rivals=(Rival(Level.EASY, 5, pigs("mbd mbd mbd b b"), cards("mud mud rod")),),
        draws=cards("barn rod mud barn mud door"),
        steps=(
            Step(
                _("Lightning burns a barn down, door and all. Strike one with a door!"),
                Cue(Card.LIGHTNING, on=pig("mbd")),
                MUD,
            ),
            Step(_("That muddy pig has no roof now. Make it rain!"), RAIN, MUD),
            Step(_("Chick has run out of mud. Now get your own pigs muddy."), MUD, BARN),
            Step(LAST_MUD, MUD),
        ),
    ),
    Lesson(
        number=6,
        title=_("The lightning rod"),
        story=_("Fluffy has a storm ready, and one of your barns has no rod."),
        teaches=cards("rod"),
        pigs=pigs("mbr mbr mb br ."),
        hand=cards("mud wash rod"),
        rivals=(Rival(Level.EASY, 1, pigs(". . . . ."), cards("rain barn lightning")),),
        draws=cards("wash barn wash barn mud barn barn wash wash"),
        steps=(
            Step(
                _("Lightning is coming! A rod keeps it off a barn. Put yours up."),
                Cue(Card.ROD),
                Cue(Card.LIGHTNING, discards=True),
            ),
            Step(
                _("The lightning had nowhere to strike. Now mud, in your barn."),
                Cue(Card.MUD, on=pig("br")),
                RAIN,
            ),
            Step(_("No card fits now. Tap “Exchange”, then “All three”."), EXCHANGE, BARN),
            Step(_("Fresh cards, and one is mud. Now your last pig!"), MUD),
        ),
    ),
)
