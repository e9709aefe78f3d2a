"""The bots' names. Each level has five, so the bots at one table never share a name or a face."""

from django.utils.translation import gettext_lazy as _

from games.bots import Level

# Indexed by `Seat.bot_number` - 1. The avatars are static/art/bot-<level>[-<number>].svg.
CHARACTERS = {
    Level.EASY.value: (
        _("Bot Fluffy"),
        _("Bot Sprout"),
        _("Bot Candy"),
        _("Bot Bubble"),
        _("Bot Chick"),
    ),
    Level.NORMAL.value: (
        _("Bot Hazel"),
        _("Bot Pistachio"),
        _("Bot Teapot"),
        _("Bot Radio"),
        _("Bot Spinner"),
    ),
    Level.EXPERT.value: (
        _("Bot Maestro"),
        _("Bot Wizard"),
        _("Bot Captain"),
        _("Bot Scholar"),
        _("Bot Champion"),
    ),
}


def bot_name(level: str, number: int) -> str:
    return str(CHARACTERS[level][character_index(level, number)])


def bot_face(level: str, number: int) -> str:
    """Return the CSS classes of the bot's avatar."""
    character = character_index(level, number)
    return f"{level} bot-{character + 1}" if character else level


def character_index(level: str, number: int) -> int:
    return (number - 1) % len(CHARACTERS[level])
