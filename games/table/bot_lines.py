"""What each bot says, in the order of `models.bot_characters.CHARACTERS`.

A line is about the bot itself, or praises the player: it never teases, as children play here. It
must fit one line of a small phone, which is about 34 characters.
"""

from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _

from games.bots import Level

if TYPE_CHECKING:
    from django_stubs_ext import StrPromise


class Lines(NamedTuple):
    washed: tuple["StrPromise", ...]
    answered: "StrPromise"  # Said when a player undoes the bot's attack, or attacks it back.
    wins: "StrPromise"


LINES = {
    Level.EASY.value: (
        Lines(  # Fluffy
            washed=(_("Oh! I'm melting!"), _("Now I'm all soggy!")),
            answered=_("Ooh, that was quick!"),
            wins=_("That was sweet! Again?"),
        ),
        Lines(  # Sprout
            washed=(_("Water! I'll grow now!"), _("Was it watering time?")),
            answered=_("My leaves are shaking!"),
            wins=_("I'm in bloom! Thanks for playing!"),
        ),
        Lines(  # Candy
            washed=(_("Now I'm all sticky!"), _("Wasn't that chocolate?")),
            answered=_("Sweet and sour, that one!"),
            wins=_("Sweets for everyone, on me!"),
        ),
        Lines(  # Bubble
            washed=(_("Hee hee, that tickles!"), _("Blub, blub, blub!")),
            answered=_("Oh! I nearly popped!"),
            wins=_("I'm floating! Come up too!"),
        ),
        Lines(  # Chick
            washed=(_("Cheep! My feathers are wet!"), _("I'm a chick, not a duck!")),
            answered=_("Cheep! How did you do that?"),
            wins=_("Cheep cheep! Play with me again!"),
        ),
    ),
    Level.NORMAL.value: (
        Lines(  # Hazel
            washed=(_("Good thing I have a shell!"), _("And it was such nice mud!")),
            answered=_("You're a tough nut too!"),
            wins=_("Small but mighty! Good game!"),
        ),
        Lines(  # Pistachio
            washed=(_("Wet, but still smiling!"), _("There goes all my salt!")),
            answered=_("You left me open-mouthed!"),
            wins=_("You made me smile! Again?"),
        ),
        Lines(  # Teapot
            washed=(_("My tea has gone cold!"), _("My, how I shine!")),
            answered=_("That blew my lid off!"),
            wins=_("Well played, dear. Some tea?"),
        ),
        Lines(  # Radio
            washed=(_("Newsflash: my pig is clean!"), _("Today's weather: wet!")),
            answered=_("Listeners, what an answer!"),
            wins=_("What a match! Stay tuned!"),
        ),
        Lines(  # Spinner
            washed=(_("Whee! I'll spin myself dry!"), _("Whoa, it's slippery!")),
            answered=_("You've made me dizzy!"),
            wins=_("Whee! Another spin?"),
        ),
    ),
    Level.EXPERT.value: (
        Lines(  # Maestro
            washed=(_("A clean move, I must say."), _("Patience. Mud comes back.")),
            answered=_("Bravo! A worthy answer."),
            wins=_("A pleasure to play with you."),
        ),
        Lines(  # Wizard
            washed=(_("Poof! My mud has vanished!"), _("My wand is all wet!")),
            answered=_("So you know magic too!"),
            wins=_("Ta-da! Your trick next time!"),
        ),
        Lines(  # Captain
            washed=(_("Wave on deck!"), _("A captain fears no water!")),
            answered=_("The wind has turned, sailor!"),
            wins=_("Land ho! Fine sailing, friend!"),
        ),
        Lines(  # Scholar
            washed=(_("Noted: water removes mud."), _("My books! They're wet!")),
            answered=_("That wasn't in my books!"),
            wins=_("I learned from you today."),
        ),
        Lines(  # Champion
            washed=(_("A nice cool shower!"), _("Down, but up I get!")),
            answered=_("Now that's a strong arm!"),
            wins=_("Shake hands, champ!"),
        ),
    ),
}
