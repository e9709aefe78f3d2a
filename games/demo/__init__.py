"""Fake players, matches and reports, for `make demo` and the benchmarks."""
