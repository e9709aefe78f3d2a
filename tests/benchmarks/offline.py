"""The offline expert's thinking time on a slow phone, and the size of the single file."""

from playwright.sync_api import sync_playwright

from games.rules import RULESETS
from tests.benchmarks import servers
from tests.benchmarks.weight import chromium
from tests.browser.offline import with_modules

GAMES, SLOWDOWN = 10, 4
# Someone else makes the games' moves, so that the expert's first move is timed from cold.
THINK = """([ruleset, seats, games]) => {
  const { played, viewOf, isOver, BOTS } = offline;
  const times = [];
  for (let seed = 0; seed < games; seed++) {
    for (const { game } of played(ruleset, Array(seats).fill({ name: "" }), seed)) {
      if (isOver(game)) continue;
      const began = performance.now();
      BOTS.expert(viewOf(game, game.turn), Math.random);
      times.push(performance.now() - began);
    }
  }
  return times;
}"""


def measure():
    times = []
    with servers.site() as site, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium())
        for name, ruleset in RULESETS.items():
            for seats in ruleset.seat_counts:
                page = browser.new_page(service_workers="block")
                page.goto(f"{site.url}/offline/", wait_until="networkidle")
                size = len(page.request.get(f"{site.url}/khouki.html").body())
                devtools = page.context.new_cdp_session(page)
                devtools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
                times += with_modules(page).evaluate(THINK, [name, seats, GAMES])
                page.close()
        browser.close()
    return {
        "offline_expert_ms": max(times),
        "offline_expert_median_ms": sorted(times)[len(times) // 2],
        "single_file_kb": size / 1000,
    }
