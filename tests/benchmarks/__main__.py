"""`python -m tests.benchmarks [part ...]`. docs/performance.md explains each figure."""

import json
import sys
import time
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from tests.benchmarks import folders, parts
from tests.benchmarks.servers import Unavailable

PARTS = (*parts.LIVE, *parts.SINGLE)
RESULTS = Path(__file__).resolve().parents[2] / "var" / "bench.json"
AT_MOST = {
    "move_cpu_ratio": 3,
    "idle_socket_ratio": 1.3,
    "latency_ratio": 5,
    "spectator_ratio": 1.5,
    "kb_per_socket": 50,
    "move_over_postgresql_peer": 0.5,
    "move_over_files_peer": 1.1,
    "open_over_postgresql_peer": 1,
    "poll_ratio": 0.5,
    "storm_ratio": 3,
    "storm_threads": 64,
    "storm_clocks_run_out": 0,
    "round_start_ratio": 12,
    "round_start_cpu_ratio": 12,
    "memory_growth_ratio": 1.05,
    "first_visit_kb": 250,
    "first_room_visit_kb": 250,
    "offline_kb": 700,
    "single_file_kb": 1500,
    "offline_expert_ms": 100,
    "largest_update_kb": 6,
    "largest_table_kb": 6,
    "dearest_request_ms": 200,
    "dearest_request_mb": 50,
    "replay_growth_ratio": 1,
    "review_over_1_1_0": 1.5,
    "home_ratio": 2,
    "profile_ratio": 2,
    "leaderboard_ratio": 2,
    "weekly_leaderboard_ratio": 2,
    "replay_list_ratio": 1.3,
    "rated_replay_list_ratio": 1.3,
    "room_gathering_ratio": 1.3,
    "room_game_ratio": 1.3,
    "room_result_ratio": 1.3,
    "figures_day_ratio": 2,
    "figures_week_ratio": 2,
    "slow_live_move_ratio": 1.3,
    "slow_move_ratio": 1.3,
    "slow_home_ratio": 1.3,
    "slow_rest_ratio": 1.1,  # No dearer, within the noise of two processes that are nearly idle.
}
AT_LEAST = {"most_tables_over_baseline": 0.8}


def main():
    parser = ArgumentParser(prog="python -m tests.benchmarks")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--runs", type=int, default=5, help="runs of each live part (default: 5)")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {', '.join(sorted(unknown))}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")

    figures, failed, skipped = {}, [], {}
    with folders.temporary() as shared_data:
        for part in options.parts or PARTS:
            print(f"Measuring {part}…", file=sys.stderr)
            started = time.monotonic()
            try:
                with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as process:
                    measuring = process.submit(parts.measure, part, options.runs, shared_data)
                    figures |= measuring.result()
            except Unavailable as reason:
                skipped[part] = reason
            except Exception as error:  # The other parts' figures are still worth having.
                sys.excepthook(type(error), error, error.__traceback__)
                failed.append(part)
            print(f"  ({time.monotonic() - started:.0f} s)", file=sys.stderr)
    show(figures)
    for part, reason in skipped.items():
        print(f"\nSKIPPED {part}: {reason}")
    save(figures, keep_others=bool(options.parts))
    if failed:
        sys.exit(f"Could not measure: {', '.join(failed)}")


def show(figures):
    print(f"\n{'Figure':<36}{'Measured':>12}  Target")
    for key, value in figures.items():
        verdict = ""
        if key in AT_MOST:
            verdict = f"  ≤ {AT_MOST[key]:<6}{'met' if value <= AT_MOST[key] else 'MISSED'}"
        elif key in AT_LEAST:
            verdict = f"  ≥ {AT_LEAST[key]:<6}{'met' if value >= AT_LEAST[key] else 'MISSED'}"
        print(f"{key:<36}{value:>12,.3f}{verdict}")


def save(figures, *, keep_others):
    earlier = json.loads(RESULTS.read_text()) if keep_others and RESULTS.exists() else {}
    RESULTS.parent.mkdir(exist_ok=True)
    RESULTS.write_text(json.dumps(earlier | figures, indent=2) + "\n")


if __name__ == "__main__":
    main()
