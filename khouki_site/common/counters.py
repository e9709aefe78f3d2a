"""Per-process Prometheus metrics. Labels never hold a name, a match code or an IP address."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

registry = CollectorRegistry()
_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)

REQUESTS = Histogram(
    "khouki_request_seconds",
    "Time to answer a request, static files aside.",
    ["status"],
    buckets=_SECONDS,
    registry=registry,
)
MOVES = Histogram(
    "khouki_move_seconds",
    "Time to store or refuse a move that came by socket.",
    buckets=_SECONDS,
    registry=registry,
)
LOOP_LAG = Histogram(
    "khouki_loop_lag_seconds",
    "How late the event loop woke, sampled each second.",
    buckets=_SECONDS,
    registry=registry,
)
SOCKETS = Gauge(
    "khouki_sockets", "Open WebSockets.", multiprocess_mode="livesum", registry=registry
)
GROUP_MESSAGES = Counter("khouki_announcements", "Group messages delivered.", registry=registry)
REFUSED = Counter(
    "khouki_overload_refusals", "Work turned away for want of time.", ["lane"], registry=registry
)
PUSHES = Counter("khouki_pushes", "Requests to push services.", ["outcome"], registry=registry)
JOB_FAILURES = Counter(
    "khouki_job_failures", "Background jobs that failed, outages included.", registry=registry
)
