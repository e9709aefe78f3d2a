"""Connects every signal that crosses features to its receivers, in one place."""

from django.contrib.auth.signals import user_logged_in

from accounts.signals import appearance_changed
from games import ratings
from games.matches.changes import redraw_matches_of
from games.matches.events import match_ended
from games.moderation.middleware import copy_browser_sanctions


def connect() -> None:
    match_ended.connect(ratings.enter_result)
    appearance_changed.connect(redraw_matches_of)
    user_logged_in.connect(copy_browser_sanctions)
