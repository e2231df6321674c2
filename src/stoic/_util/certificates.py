"""The certificate authorities that Stoic's HTTPS clients trust."""

import os
import ssl
import sys
from functools import cache


def system_certificates() -> ssl.SSLContext:
    """Trust what the operating system trusts, or what SSL_CERT_FILE and SSL_CERT_DIR name."""
    return _context(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))


@cache
def _context(file: str | None, folder: str | None) -> ssl.SSLContext:
    # On Linux, truststore would read OpenSSL's file again for every connection, and block the event loop.
    if file or folder or (sys.platform == "linux" and ssl.get_default_verify_paths().cafile):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_default_certs()
    else:
        import truststore

        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.set_alpn_protocols(["http/1.1"])
    return context
