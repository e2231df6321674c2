"""The three clouds' issuers of short-lived credentials, and each vendor's check of what a request carries."""

import hashlib
import hmac
import json
import re
import time
from datetime import UTC, datetime
from functools import cache
from urllib.parse import quote

from aiohttp import web
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from google.auth import jwt

from tests.support.vendors.conversation import refuse_if

REGION, PROJECT, LOCATION = "eu-west-1", "stoic-tests", "europe-west4"
IDENTITY_HEADER = "identity-header-of-the-stand-in"
AZURE_RESOURCES = ("https://cognitiveservices.azure.com", "https://ai.azure.com")
GOOGLE_SCOPE = "https://www.googleapis.com/auth/cloud-platform"


def key_of(vendor):
    """Google's two endpoints take the same key."""
    return f"key-for-the-{vendor.replace('gemini', 'google')}-stand-in"


def secret_of(access_key):
    return f"secret/{access_key}"


@cache
def _rsa_key():
    return rsa.generate_private_key(65537, 2048)


def service_account(token_uri):
    pem = _rsa_key().private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    account = {"type": "service_account", "project_id": PROJECT, "client_email": "agent@stoic-tests.example"}
    return json.dumps(account | {"private_key": pem.decode(), "token_uri": token_uri})


class Issuer:
    """Speaks as a container's role on AWS, as Google's OAuth, and as a managed identity on Azure."""

    def __init__(self):
        self.lifetime = 3600
        self.issued, self.valid = [], set()
        self.before_issuing = None

    def expire(self):
        """As if all that was issued so far had come to its end."""
        self.valid.clear()

    async def _issue(self, vendor):
        if self.before_issuing:
            await self.before_issuing()
        token = f"{vendor}-token-{time.monotonic_ns()}"
        self.issued.append(token)
        self.valid.add(token)
        return token

    async def answer(self, http):
        expiry = int(time.time()) + self.lifetime
        if http.path == "/aws":
            id = await self._issue("bedrock")
            keys = {"AccessKeyId": id, "SecretAccessKey": secret_of(id), "Token": f"session-{id}"}
            return web.json_response(keys | {"Expiration": datetime.fromtimestamp(expiry, UTC).isoformat()})
        if http.path == "/google":
            public = _rsa_key().public_key()
            pem = public.public_bytes(serialization.Encoding.PEM, serialization.PublicFormat.PKCS1)
            if GOOGLE_SCOPE not in jwt.decode((await http.post())["assertion"], pem).get("scope", "").split():
                return web.json_response({"error": "invalid_scope"}, status=400)
            return web.json_response(
                {"access_token": await self._issue("vertex"), "expires_in": self.lifetime}
            )
        if http.path == "/azure" and http.headers.get("X-IDENTITY-HEADER") == IDENTITY_HEADER:
            if http.query["resource"].rstrip("/") not in AZURE_RESOURCES:
                return web.json_response({"statusCode": 400, "message": "Unknown resource."}, status=400)
            return web.json_response({"access_token": await self._issue("azure"), "expires_on": str(expiry)})
        return web.json_response({"error": "not_found"}, status=404)

    def check(self, vendor, http, body):
        """Gives the credential that the request came with."""
        authorization = http.headers.get("Authorization", "")
        if vendor == "ollama":
            return ""
        if vendor == "bedrock" and authorization.startswith("AWS4"):
            return self._check_signature(http, body)
        bearer = authorization[7:] if authorization.startswith("Bearer ") else ""
        header = {"anthropic": "x-api-key", "google": "x-goog-api-key", "azure": "api-key"}.get(vendor, "")
        if vendor == "google":
            bearer = ""  # There it would have to be an OAuth token.
        keyed = vendor != "vertex" and key_of(vendor) in (bearer, http.headers.get(header))
        good = keyed or (bearer in self.valid and bearer.startswith(vendor))
        refuse_if(not good, "Incorrect API key or token provided.", 403 if vendor == "bedrock" else 401)
        return bearer or http.headers[header]

    def _check_signature(self, http, body):
        """Signature Version 4, worked out from its specification and the bytes that arrived."""
        fields = dict(re.findall(r"(\w+)=([^, ]+)", http.headers["Authorization"]))
        id, names = fields["Credential"].partition("/")[0], fields["SignedHeaders"].split(";")
        if id != key_of("aws"):
            live = id in self.valid and http.headers.get("X-Amz-Security-Token") == f"session-{id}"
            refuse_if(not live, "The security token included in the request is expired", 403)
        moment = http.headers["X-Amz-Date"]
        age = time.time() - datetime.fromisoformat(moment).timestamp()
        refuse_if(abs(age) > 300 or not {"host", "x-amz-date"} <= set(names), "Signature expired", 403)
        path, _, query = http.raw_path.partition("?")
        headers = "".join(f"{name}:{' '.join(http.headers.get(name, '').split())}\n" for name in names)
        parts = [http.method, quote(path), query, headers, ";".join(names), hashlib.sha256(body).hexdigest()]
        scope = [moment[:8], REGION, "bedrock", "aws4_request"]
        hashed = hashlib.sha256("\n".join(parts).encode()).hexdigest()
        key = f"AWS4{secret_of(id)}".encode()
        for step in [*scope, "\n".join(["AWS4-HMAC-SHA256", moment, "/".join(scope), hashed])]:
            key = hmac.digest(key, step.encode(), "sha256")
        mismatch = "The request signature we calculated does not match the signature you provided."
        refuse_if(key.hex() != fields["Signature"], mismatch, 403)
        return id
