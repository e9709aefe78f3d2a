"""A stand-in push service on loopback, and the browsers that subscribe to it.

It checks and decrypts by the RFCs, without the libraries that the site sends with.
"""

import ipaddress
import json
import os
import re
import ssl
import threading
from contextlib import suppress
from datetime import UTC, datetime
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from django.utils.http import urlsafe_base64_decode as decode
from django.utils.http import urlsafe_base64_encode as encode

from tests.answers import look_at

CURVE = ec.SECP256R1()
HANG, TRICKLE = "hang", "trickle"


class Request(NamedTuple):
    path: str
    headers: Message
    body: bytes

    def claims(self, public_key):
        """The VAPID token's claims (RFC 8292). Raises unless this key signed it."""
        token, key = re.fullmatch(
            r"vapid t=(\S+), ?k=(\S+)", self.headers["Authorization"]
        ).groups()
        header, claims, signature = token.split(".")
        assert (key, json.loads(decode(header))["alg"]) == (public_key, "ES256")
        r, s = int.from_bytes(decode(signature)[:32]), int.from_bytes(decode(signature)[32:])
        ec.EllipticCurvePublicKey.from_encoded_point(CURVE, decode(public_key)).verify(
            encode_dss_signature(r, s), f"{header}.{claims}".encode(), ec.ECDSA(hashes.SHA256())
        )
        return json.loads(decode(claims))


class Device:
    """A browser's end of one subscription."""

    def __init__(self, service):
        self.service, self.path = service, f"/send/{os.urandom(8).hex()}?token=a%2Bb"
        self._key, self._auth = ec.generate_private_key(CURVE), os.urandom(16)
        self._point = self._key.public_key().public_bytes(
            serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
        )
        self.fields = {
            "endpoint": f"https://{service.host}{self.path}",
            "p256dh": encode(self._point),
            "auth": encode(self._auth),
        }

    @property
    def requests(self):
        return [request for request in self.service.requests if request.path == self.path]

    @property
    def messages(self):
        texts = [self._decrypt(request) for request in self.requests]
        for text in texts:
            look_at(text, "a notification")
        return list(map(json.loads, texts))

    def _decrypt(self, request):
        """RFC 8291."""
        assert request.headers["Content-Encoding"] == "aes128gcm"
        assert len(request.body) <= 4096
        salt, sender, record = request.body[:16], request.body[21:86], request.body[86:]
        sender_key = ec.EllipticCurvePublicKey.from_encoded_point(CURVE, sender)
        shared = self._key.exchange(ec.ECDH(), sender_key)
        info = b"WebPush: info\0" + self._point + sender
        secret = HKDF(hashes.SHA256(), 32, self._auth, info).derive(shared)
        key = HKDF(hashes.SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(hashes.SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        padded = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
        assert padded.endswith(b"\2")
        return padded[:-1]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        service = self.server
        status, headers = service.answer
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        service.requests.append(Request(self.path, self.headers, body))
        if status == HANG:
            service.released.wait()
        elif status == TRICKLE:
            with suppress(OSError):
                while not service.released.wait(0.05):
                    self.wfile.write(b"H")
        else:
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()

    do_GET = do_POST  # What a followed redirect would turn into.

    def log_message(self, *arguments):
        pass


class PushService(ThreadingHTTPServer):
    def __init__(self, certificate):
        super().__init__(("127.0.0.1", 0), _Handler)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(certificate)
        self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.host = f"127.0.0.1:{self.server_port}"
        self.requests, self.released = [], threading.Event()
        self.answer_with(201)
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def answer_with(self, status, headers=None):
        self.answer = status, headers or {}

    def __exit__(self, *error):
        self.released.set()
        self.shutdown()
        self.server_close()


def write_certificate(path):
    """A self-signed certificate for 127.0.0.1, with its key. Trust it with SSL_CERT_FILE."""
    key = ec.generate_private_key(CURVE)
    name = x509.Name.from_rfc4514_string("CN=Stand-in push service")
    address = x509.IPAddress(ipaddress.ip_address("127.0.0.1"))
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(datetime(2020, 1, 1, tzinfo=UTC))
        .not_valid_after(datetime(2120, 1, 1, tzinfo=UTC))
        .add_extension(x509.SubjectAlternativeName([address]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    path.write_bytes(private + certificate.public_bytes(pem))
    return path
