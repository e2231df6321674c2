"""A JWT signs someone in exactly as its signed claims say, or is refused."""

import json
import time
from base64 import urlsafe_b64encode
from math import inf, nan

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from stoic.config.access import Jwt
from stoic.server.jwts import Jwts, KeySet
from stoic.server.principal import NotSignedIn
from tests.fuzz.cases import cases, mutated
from tests.fuzz.spoiling import spoiled

KEY, ES256 = ec.generate_private_key(ec.SECP256R1()), jwt.get_algorithm_by_name("ES256")
SETTINGS = Jwt(
    "https://id.invalid/keys",
    "issuer",
    "stoic",
    tenant_claim="org.id",
    role_claim="groups",
    roles={"owners": "admin", "leads": "approver"},
    metadata_claims=("plan",),
)
HEADER = {"alg": "ES256", "kid": "k", "typ": "JWT"}
CLAIMS = {
    "iss": "issuer",
    "aud": ["stoic"],
    "exp": 4e9,
    "nbf": 1,
    "iat": 1,
    "sub": "ann",
    "org": {"id": "acme"},
    "groups": ["staff"],
    "plan": "pro",
}
VALUES = [
    *(
        "",
        " ",
        "ann ",
        "a\nb",
        "\0",
        "\ud800",
        "a" * 300,
        "none",
        "HS256",
        "RS256",
        "owners",
        "leads",
        "admin",
    ),
    *("4000000000", "issue", "stoi", 0, 7, -1, 10**400, 1.5, 1e308, inf, -inf, nan, True, False, None),
    *([], [[]], ["owners"], [["owners"]], [7], {}, {"owners": 1}, {"id": None}),
]


@pytest.fixture
def jwts(monkeypatch):
    """Its key set is at hand, so nothing is fetched."""
    keys = [ES256.to_jwk(KEY.public_key(), as_dict=True) | {"kid": "k"}]

    async def fetch(self, asked_at):
        self._keys, self._read_at, self._due_at = keys, asked_at, inf

    monkeypatch.setattr(KeySet, "_fetch", fetch)
    return Jwts(SETTINGS)


def signed(header, claims):
    text = b".".join(urlsafe_b64encode(json.dumps(each).encode()).rstrip(b"=") for each in (header, claims))
    return (text + b"." + urlsafe_b64encode(ES256.sign(text, KEY)).rstrip(b"=")).decode()


async def test_odd_claims_give_no_more_than_they_say(jwts):
    accepted = 0
    for rng in cases(800):
        both = spoiled(rng, {"header": HEADER, "claims": CLAIMS}, VALUES, ("crit", "b64", "jti", "org.id"))
        header, claims = both.get("header"), both.get("claims")
        try:
            who = await jwts.holder_of(signed(header, claims))
        except NotSignedIn:
            continue
        accepted += 1
        assert (header["alg"], claims["iss"]) == ("ES256", "issuer"), both
        assert claims["aud"] == "stoic" or "stoic" in claims["aud"], both
        assert float(claims.get("nbf", 0)) < time.time() < float(claims["exp"]) < inf, both
        tenant = claims["org.id"] if "org.id" in claims else claims["org"]["id"]
        assert (who.sender, who.tenant) == (str(claims["sub"]), str(tenant)), both
        groups = each if isinstance(each := claims.get("groups"), list) else [each]
        assert who.role == ("admin" if "owners" in groups else "approver" if "leads" in groups else "user"), (
            both
        )
    assert accepted > 100


async def test_a_damaged_jwt_is_refused_or_is_still_the_same_persons(jwts):
    ann = await jwts.holder_of(text := signed(HEADER, CLAIMS))
    for rng in cases(800):
        damaged = mutated(rng, text, [*"Aa0-_=.+/ é\0", "e30"])
        try:
            assert await jwts.holder_of(damaged) == ann, damaged
        except NotSignedIn:
            continue
        assert damaged.replace("=", "").split(".")[:2] == text.split(".")[:2]


@pytest.mark.parametrize("expiry", [inf, 10**400], ids=["infinite", "too large for a float"])
async def test_an_expiry_that_is_no_time_is_refused(jwts, expiry):
    with pytest.raises(NotSignedIn):
        await jwts.holder_of(signed(HEADER, CLAIMS | {"exp": expiry}))
