from games.tournaments import organising
from tests.largest.builders import befriended, crowd, full_tournament


def test_the_longest_names_fit_on_a_phone(phone):
    tournament = full_tournament(size=6)
    organising.finish(tournament_id=tournament.pk, user=tournament.organiser)
    befriended(tournament.organiser, crowd(10))
    here = tournament.get_absolute_url()

    for path in (here, f"{here}standings/", f"{here}rounds/1/", "/tournaments/", "/friends/"):
        page = phone(path, tournament.organiser)
        width = page.evaluate("document.documentElement.scrollWidth")
        assert width <= page.viewport_size["width"], path
