"""Slots let a feature add to another feature's page, without that page's template naming it.

A page offers `{% slot "home.bottom" %}`. The templates listed here for that name are rendered in
its place, in order, with the page's context.
"""

from django import template
from django.utils.safestring import SafeString

SLOTS = {
    "home.own": ["rooms/slots.html#on_home"],
    "home.top": ["path/slots.html#on_home", "puzzles/slots.html#on_home"],
    "home.below_matches": ["friends/on_home.html"],
    "home.bottom": ["tournaments/parts.html#on_home"],
    "lobby.live": ["watch/parts.html#link"],
    "waiting_room.seats": ["play/waiting_room.html"],
    "waiting_room.invitations": ["friends/in_waiting_room.html"],
    "waiting_room.codes": ["tournaments/parts.html#at_waiting_table"],
    "room.invitations": ["friends/in_room.html#invitations"],
    "room.codes": ["tournaments/parts.html#in_room"],
    "room.slow": ["friends/in_room.html#slow"],
    "room.member": ["moderation/slots.html#report_member"],
    "room.report": ["moderation/slots.html#report_room"],
    "room.replays": ["replays/matches.html"],
    "table.assets": ["path/slots.html#assets"],
    "table.stage": ["path/slots.html#heading"],
    "table.above": ["path/slots.html#guide"],
    "table.stage_result": ["path/result.html"],
    "table.round": ["tournaments/parts.html#at_table"],
    "table.sheets": ["friends/result_sheet.html"],
    "menu.button": ["moderation/slots.html#case_count"],
    "menu.player": ["moderation/slots.html#report_at_table"],
    "menu.top": ["rooms/slots.html#in_menu", "path/slots.html#in_menu"],
    "menu.notes": ["replays/slots.html#practice_note"],
    "menu.seal": ["replays/slots.html#check_the_seal"],
    "menu.bottom": ["moderation/slots.html#panel_button"],
    "chat.message": ["moderation/slots.html#report_message"],
    "result.headline": ["players/slots.html#new_badges"],
    "result.own_name": ["players/slots.html#own_name"],
    "result.remarks": ["review/slots.html#verdict"],
    "result.opponent": ["friends/result_sheet.html#opener"],
    "result.again": ["tournaments/parts.html#on_result", "replays/slots.html#practise_again"],
    "result.links": ["review/slots.html#on_result"],
    "profile.buttons": ["friends/on_profile.html"],
    "profile.report": ["moderation/slots.html#report_on_profile"],
    "profile.records": ["tournaments/parts.html#on_profile"],
    "profile.matches": ["replays/slots.html#on_profile"],
    "progress.records": [
        "review/on_progress.html",
        "path/slots.html#record",
        "puzzles/slots.html#record",
    ],
    "replays.top": ["watch/parts.html#link"],
    "leaderboard.bottom": ["lobby/slots.html#play_rated"],
    "settings.data": ["replays/slots.html#own_records", "moderation/slots.html#own_sanctions"],
    "replay.bar": ["review/slots.html#on_replay"],
    "replay.buttons": ["review/slots.html#highlights"],
    "bar.end": ["moderation/slots.html#panel_icon"],
    "tips.bottom": ["puzzles/slots.html#try_the_tips"],
    "inbox.bottom": ["push/slots.html#switch"],
    "tournament.links": ["moderation/slots.html#report_tournament"],
    "about.operator": ["moderation/slots.html#edit_operator"],
}

register = template.Library()


@register.simple_tag(takes_context=True)
def slot(context: template.Context, name: str, **extra: object) -> SafeString:
    """Keyword arguments are added to the context, as with `{% include … with %}`."""
    assert context.template is not None
    fillers = map(context.template.engine.get_template, SLOTS[name])
    with context.push(**extra):
        return SafeString("".join(filler.render(context) for filler in fillers))
