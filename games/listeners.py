"""Connects every signal that crosses features to its receivers, in one place."""

from django.apps import apps
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.db.models.signals import post_migrate

from accounts.signals import (
    appearance_changed,
    block_added,
    block_lifted,
    recovery_code_issued,
    succeeded,
)
from games import ratings
from games.figures.searches import count_given_up, count_paired
from games.friends import friendships, invitations, kept_seats, room_seats
from games.inbox.signals import lines_posted
from games.lobby.quick_match.receivers import end_search, suspend_search
from games.matches.changes import redraw_matches_of
from games.matches.events import (
    guest_renaming,
    match_ended,
    searches_given_up,
    searches_paired,
    seat_lost,
    seat_taken,
    slow_match_changed,
    waiting_room_changed,
)
from games.matches.tables import part_after_block, readmit_after_block
from games.moderation.middleware import copy_browser_sanctions
from games.moderation.services.sanctioning import copy_to_successor
from games.moderation.services.words import start_new_site
from games.path.services import award_stars
from games.play.inbox_kinds import forget_lost_seat, tell_of_lost_seat, tell_of_restore
from games.push.browsers import unsubscribe_browser
from games.push.sender import sender
from games.replays import candidates
from games.rooms import membership, scores
from games.rooms.changes import redraw_rooms_of
from games.rooms.events import link_revoked, member_entered, member_left, terms_changed
from games.slow.lines import post_result, update_lines, withdraw_offers
from games.tournaments import entering, results, spoken_codes
from games.tournaments.changes import redraw_tournaments_of


def connect() -> None:
    match_ended.connect(ratings.enter_result)
    match_ended.connect(post_result)
    # If restoring a backup ended the match, this notification replaces the one from `post_result`,
    # so it must be posted second.
    match_ended.connect(tell_of_restore)
    match_ended.connect(results.enter_result)
    match_ended.connect(scores.enter_result)
    match_ended.connect(award_stars)
    match_ended.connect(candidates.enter_result)  # Must follow the ratings, which it reads.
    slow_match_changed.connect(update_lines)
    match_ended.connect(kept_seats.withdraw_answers)
    waiting_room_changed.connect(kept_seats.follow_waiting_room)
    member_entered.connect(room_seats.follow_entry)
    member_left.connect(room_seats.follow_exit)
    terms_changed.connect(room_seats.follow_terms)
    link_revoked.connect(room_seats.follow_link)
    seat_lost.connect(tell_of_lost_seat)
    seat_taken.connect(forget_lost_seat)
    guest_renaming.connect(entering.refuse_a_rivals_name)
    searches_paired.connect(count_paired)
    searches_given_up.connect(count_given_up)
    appearance_changed.connect(redraw_matches_of)
    appearance_changed.connect(redraw_tournaments_of)
    appearance_changed.connect(redraw_rooms_of)
    block_added.connect(part_after_block)
    block_added.connect(friendships.part_after_block)
    block_added.connect(invitations.part_after_block)
    block_added.connect(withdraw_offers)
    block_added.connect(membership.part_after_block)
    block_added.connect(room_seats.part_after_block)
    block_lifted.connect(readmit_after_block)
    block_lifted.connect(friendships.deliver_after_block)
    block_lifted.connect(invitations.deliver_after_block)
    link_revoked.connect(spoken_codes.revoke)
    block_lifted.connect(room_seats.deliver_after_block)
    post_migrate.connect(start_new_site, sender=apps.get_app_config("accounts"))
    succeeded.connect(copy_to_successor)
    recovery_code_issued.connect(suspend_search)
    user_logged_in.connect(copy_browser_sanctions)
    user_logged_out.connect(end_search)
    user_logged_out.connect(unsubscribe_browser)
    lines_posted.connect(sender.note)
