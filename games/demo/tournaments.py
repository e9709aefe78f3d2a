from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from accounts.models import User
from accounts.services import create_guest
from games.demo.playing import play_out
from games.models import RulesetName
from games.moderation.services import reports
from games.tournaments import claims, director, entering, organising, schedule, spoken_codes
from games.tournaments.models import Tournament


def hold(player: User, others: Sequence[User]) -> None:
    past = organising.open_tournament(organiser=others[0], name="جام شب یلدا", rounds=2)
    _enter(past, [player, *others[:7]])
    for _ in range(past.rounds):
        _start_a_round(past)
        _play_the_round(past)

    coming = organising.open_tournament(organiser=player, name="کلاس پنجم، زنگ آخر")
    _enter(coming, others[:12])
    spoken_codes.code_of(coming)

    _public_ones(player, others)
    _at_a_cafe(organiser=others[1], reporter=others[2])
    _on_a_break(organiser=others[2])

    called_off = organising.open_tournament(organiser=others[3], name="جام سیزده‌به‌در")
    _enter(called_off, others[4:6])
    organising.finish(tournament_id=called_off.pk, user=others[3])


def _public_ones(player: User, others: Sequence[User]) -> None:
    finished = schedule.schedule(name="جام عصرانه", starts_at=timezone.now(), rounds=2)
    _enter(finished, [player, *others[:2]])
    for _ in range(finished.rounds):
        _skip_the_wait(finished)
        _play_the_round(finished)

    soon = schedule.schedule(name="جام امشب", starts_at=timezone.now() + schedule.REMINDS_BEFORE)
    _enter(soon, others[:3])
    _skip_the_wait(soon)

    evening = timezone.localtime().replace(hour=20, minute=0, second=0, microsecond=0)
    weekly = schedule.schedule(name="جام هفتگی", starts_at=evening + timedelta(days=1), weekly=True)
    _enter(weekly, others[:5])


def _at_a_cafe(organiser: User, reporter: User) -> None:
    """Create a tournament in its first round, in which no player has turned up."""
    cafe = organising.open_tournament(
        organiser=organiser, name="کافهٔ سر کوچه", rounds=1, ruleset=RulesetName.PRETTY
    )
    _enter(cafe, _guests("بهار", "کاوه", "شیرین", "بهرام"))
    _start_a_round(cafe)
    first, second, third, fourth = cafe.entries.all()
    organising.remove(tournament_id=cafe.pk, user=organiser, entry_id=first.pk)
    _skip_the_wait(cafe)
    for action in (organising.remove, organising.readmit):
        action(tournament_id=cafe.pk, user=organiser, entry_id=third.pk)
    claims.ask(tournament_id=cafe.pk, user=create_guest(), entry_id=fourth.pk)
    claims.decide(
        tournament_id=cafe.pk, user=organiser, claim_id=fourth.claims.get().pk, approve=True
    )
    claims.ask(tournament_id=cafe.pk, user=create_guest(), entry_id=second.pk)
    reports.report_tournament(reporter=reporter, tournament=cafe, note="این کافه مال ماست!")


def _on_a_break(organiser: User) -> None:
    library = organising.open_tournament(organiser=organiser, name="کتابخانهٔ محله", rounds=2)
    _enter(library, guests := _guests("آرش", "یاسمن", "پویا"))
    _start_a_round(library)
    organising.call_time(tournament_id=library.pk, user=organiser)
    _take_due_steps(library)
    entering.sit_out(tournament_id=library.pk, user=guests[0])


def _guests(*names: str) -> list[User]:
    return [create_guest(name=name) for name in names]


def _enter(tournament: Tournament, players: Sequence[User]) -> None:
    for player in players:
        entering.join(tournament_id=tournament.pk, user=player)


def _start_a_round(tournament: Tournament) -> None:
    assert tournament.organiser is not None
    organising.start_round(tournament_id=tournament.pk, user=tournament.organiser)
    _take_due_steps(tournament)


def _play_the_round(tournament: Tournament) -> None:
    for match_id in list(tournament.tables.filter(is_over=False).values_list("match", flat=True)):
        play_out(match_id)
    _take_due_steps(tournament)


def _skip_the_wait(tournament: Tournament) -> None:
    Tournament.objects.filter(pk=tournament.pk).update(due_at=timezone.now())
    _take_due_steps(tournament)


def _take_due_steps(tournament: Tournament) -> None:
    while director.take_step(tournament.pk):
        pass
