"""The site's VAPID key (RFC 8292), and encryption for a browser's keys (RFC 8291).

The VAPID key is derived from the secret key, so every machine has it and every backup keeps it.
Changing the derivation would end every subscription.
"""

import time
from functools import lru_cache
from urllib.parse import urlsplit

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from py_vapid import Vapid

CURVE = ec.SECP256R1()
CURVE_ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
HOUR = 3600


def public_key() -> str:
    """Return the VAPID public key, which a browser passes as `applicationServerKey`."""
    key = _private_key(settings.SECRET_KEY).public_key()
    return urlsafe_base64_encode(key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))


def authorization(endpoint: str) -> str:
    """Return the VAPID Authorization header. It changes only hourly, as Apple asks of senders."""
    return _signed(
        _private_key(settings.SECRET_KEY),
        audience=f"https://{urlsplit(endpoint).netloc}",
        contact=f"https://{urlsplit(settings.PUBLIC_URL).hostname}",
        expiry=(int(time.time()) // HOUR + 12) * HOUR,
    )


def encrypt(content: bytes, *, p256dh: str, auth: str) -> bytes:
    encrypted: bytes = http_ece.encrypt(
        content,
        private_key=ec.generate_private_key(CURVE),
        dh=urlsafe_base64_decode(p256dh),
        auth_secret=urlsafe_base64_decode(auth),
    )
    return encrypted


def can_encrypt_for(*, p256dh: str, auth: str) -> bool:
    try:
        point, secret = urlsafe_base64_decode(p256dh), urlsafe_base64_decode(auth)
        ec.EllipticCurvePublicKey.from_encoded_point(CURVE, point)
    except ValueError:
        return False
    return (len(point), len(secret)) == (65, 16)


@lru_cache(maxsize=1)
def _private_key(secret: str) -> ec.EllipticCurvePrivateKey:
    digest = salted_hmac("khouki.vapid", "", secret, algorithm="sha512").digest()
    return ec.derive_private_key(int.from_bytes(digest) % (CURVE_ORDER - 1) + 1, CURVE)


@lru_cache(maxsize=64)
def _signed(key: ec.EllipticCurvePrivateKey, *, audience: str, contact: str, expiry: int) -> str:
    signer = Vapid(key, conf={"no-strict": True})  # Strict mode rejects hosts like localhost.
    return str(signer.sign({"aud": audience, "sub": contact, "exp": expiry})["Authorization"])
