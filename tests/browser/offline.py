"""Getting to the offline game, its scripts and its saved match."""

import json
from itertools import count

from django.templatetags.static import static

from tests.browser.playing import FULL_TURNS, SETBACKS, action, has_turn, is_over, make_move
from tests.servers import eventually

SAVE_DATA = "Object.defineProperty(navigator.connection, 'saveData', { value: true })"
MODULES = [
    "match",
    "referee",
    "table",
    "moods",
    "board",
    "bots/levels",
    "bots/normal",
    "bots/expert",
]
LOAD = """async (addresses) => {
  window.offline = Object.assign({}, ...(await Promise.all(addresses.map((one) => import(one)))));
  offline.seeded = (seed) => {
    let state = Math.imul(seed + 1, 2654435761) >>> 0;
    return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  };
  // Yields the match before each move, and at the end. A move is the bot's, or now and then any.
  offline.played = function* (ruleset, players, seed, level = "normal") {
    const { newMatch, afterMove, viewOf, legalMoves, isOver, BOTS, seeded } = offline;
    const random = seeded(seed);
    let match = newMatch(ruleset, players, random);
    for (yield match; !isOver(match.game); yield match) {
      const view = viewOf(match.game, match.game.turn);
      const legal = legalMoves(view);
      const any = random() < 0.15 && legal[Math.floor(random() * legal.length)];
      match = afterMove(match, any || BOTS[level](view, random), random);
    }
  };
}"""
SAVE_NEAR_THE_END = """([ruleset, players, over]) => {
  const { played, isOver, needs, recordOf } = offline;
  const isClose = ({ rules, pigs, turn }) =>
    turn === 0 && pigs.some((row) => needs(rules, row, 1));
  for (let seed = 0; ; seed++) {
    const matches = [...played(ruleset, players, seed)];
    const match = matches.find(({ game }) => (over ? isOver : isClose)(game));
    if (match) return localStorage.setItem("offline-match", recordOf(match));
  }
}"""


def with_modules(page):
    """Puts the exports of the page's modules on `window.offline`."""
    page.evaluate(LOAD, [static(f"js/offline/{name}.js") for name in MODULES])
    return page


def saved_match(page):
    return json.loads(page.evaluate("localStorage['offline-match']"))


def save_match(page, record):
    text = record if isinstance(record, str) else json.dumps(record)
    page.evaluate("text => { localStorage['offline-match'] = text }", text)


def has_the_game(page):
    return page.evaluate("caches.match('/offline/', { ignoreVary: true }).then(Boolean)")


def with_worker(phone, path, user=None, *, game=True, **options):
    """One visit, which lasts until the worker is in charge and has the game."""
    page = phone(path, user, rough=True, service_workers="allow", **options)
    eventually(lambda: page.evaluate("Boolean(navigator.serviceWorker.controller)"))
    eventually(lambda: not game or has_the_game(page))
    return page


def go_offline(page, server):
    server.kill()
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")


def seat_people(page, names, ruleset="classic"):
    action(page, "one-phone").tap()
    for number, field in enumerate(page.locator("[name=name]").all()):
        field.fill(names[number] if number < len(names) else "")
    page.check(f"#one-phone [value={ruleset}]")
    page.tap("#one-phone [type=submit]")


def pass_the_phone_round(page):
    """Plays to the end. After a while people stop hindering each other, to finish sooner."""
    for made in count():
        eventually(lambda: action(page, "reveal").is_visible() or has_turn(page) or is_over(page))
        if is_over(page):
            return
        if not has_turn(page):
            assert page.locator("[data-card]").count() == 0
            action(page, "reveal").tap()
        make_move(page, without=SETBACKS if made > FULL_TURNS else ())
