from urllib.parse import quote

import pytest

from stoic.kernel.errors import UsageError
from stoic.storage.store import joined, parted
from tests.fuzz.cases import cases, soup

PASSWORD = [*"@/?#:%&=,[] \\'é", "%40", "%zz", "12", "host=", "user=", "port=", "dbname="]


def test_a_stored_name_gives_back_its_tenant_and_its_name():
    for rng in cases(2000):
        tenant, name = rng.choice((None, soup(rng, "ab /é", 3))), soup(rng, ["a", "b", "", "\x1f", "\n"], 4)
        assert parted(joined(tenant, name)) == (tenant, name)


def test_a_postgresql_url_is_shown_without_its_password_even_if_that_is_not_encoded():
    pool = pytest.importorskip("stoic.storage.postgres.pool")
    for rng in cases(1000):
        pieces = [*rng.choices(PASSWORD, k=rng.randint(1, 3)), "SECRET"]
        password = "".join(rng.sample(pieces, len(pieces)))
        address = pool.Address(f"postgresql://ada:{quote(password, safe='')}@db:5432/shop")
        assert (str(address), address.parameters["password"]) == ("postgresql://ada@db:5432/shop", password)
        try:
            shown = str(pool.Address(f"postgresql://ada:{password}@db:5432/shop"))
        except UsageError as error:
            shown = str(error)
        assert "SECRET" not in shown, password
