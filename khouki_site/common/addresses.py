import ipaddress

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    return address_behind(
        request.META.get("REMOTE_ADDR", ""), request.headers.get("X-Forwarded-For", "")
    )


def address_behind(peer: str, forwarded_for: str) -> str:
    """Return the IP address to rate-limit, trusting only our own proxies' X-Forwarded-For hops."""
    hops = [*filter(None, map(str.strip, forwarded_for.split(","))), peer]
    try:
        address = ipaddress.ip_address(hops[-1 - settings.PROXIES])
    except (IndexError, ValueError):
        return peer
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    # An IPv6 subscriber gets a whole /64 network, so rate limits treat it as one IP address.
    return str(address.ipv4_mapped or ipaddress.ip_network((int(address), 64), strict=False))


def absolute_url(request: HttpRequest, path: str) -> str:
    return (
        f"{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else request.build_absolute_uri(path)
    )
