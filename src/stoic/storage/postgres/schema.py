"""The log's tables, which have SQLite's names and columns, in a schema of Stoic's own.

Each write to the log is one statement, so it costs one round trip and its client holds no lock.
A write that must not happen twice leaves a receipt, by which a retry knows that it has been done.
"""

from stoic.kernel.errors import StoreError
from stoic.storage.postgres.dialect import Connection, number_of

LETTERS, EVENTS = "stoic_letters", "stoic_events"
"""Channels. A payload is the numbers of sessions, with spaces between."""
RECEIPT_SECONDS = 600
OLDEST_SERVER = 14

# Add to the end. A released migration never changes.
MIGRATIONS = {
    "log, leases and inbox": f"""
        CREATE TABLE sessions (
            key BIGSERIAL PRIMARY KEY,
            id TEXT NOT NULL UNIQUE,
            agent TEXT NOT NULL,
            status TEXT NOT NULL,
            title TEXT NOT NULL,
            created DOUBLE PRECISION NOT NULL,
            updated DOUBLE PRECISION NOT NULL,
            turns BIGINT NOT NULL,
            usage TEXT NOT NULL,
            parent TEXT,
            sender TEXT,
            project TEXT,
            source TEXT
        );
        CREATE INDEX sessions_by_time ON sessions (updated);
        CREATE INDEX sessions_by_parent ON sessions (parent) WHERE parent IS NOT NULL;
        CREATE TABLE events (
            session BIGINT NOT NULL REFERENCES sessions ON DELETE CASCADE,
            position BIGINT NOT NULL,
            data TEXT NOT NULL,
            PRIMARY KEY (session, position)
        );
        CREATE TABLE leases (
            epoch BIGSERIAL PRIMARY KEY,
            session TEXT NOT NULL UNIQUE,
            holder TEXT NOT NULL,
            expires TIMESTAMPTZ NOT NULL
        ) WITH (fillfactor = 50);
        CREATE TABLE inbox (
            key BIGSERIAL PRIMARY KEY,
            session TEXT NOT NULL,
            data TEXT NOT NULL,
            is_new INTEGER NOT NULL DEFAULT 1
        );
        CREATE INDEX inbox_by_session ON inbox (session, key);
        CREATE TABLE receipts (id UUID PRIMARY KEY, at TIMESTAMPTZ NOT NULL DEFAULT now());
        CREATE INDEX receipts_by_time ON receipts (at);

        -- Nobody could renew while the server was down, so recent holders get a moment to come back.
        CREATE FUNCTION is_live(expires TIMESTAMPTZ) RETURNS BOOLEAN STABLE
        RETURN expires > now()
            OR now() < pg_postmaster_start_time() + INTERVAL '3 s' AND expires > now() - INTERVAL '60 s';

        CREATE FUNCTION append_events(receipt UUID, name TEXT, held BIGINT, added TEXT[], info sessions)
        RETURNS TEXT LANGUAGE plpgsql AS $$
        DECLARE
            own BIGINT;
        BEGIN
            INSERT INTO receipts VALUES (receipt) ON CONFLICT DO NOTHING;
            IF NOT FOUND THEN RETURN 'done'; END IF;
            -- This lock holds off a takeover, and lets a renewal pass.
            PERFORM FROM leases WHERE session = name AND epoch = held FOR KEY SHARE;
            IF NOT FOUND THEN
                DELETE FROM receipts WHERE id = receipt;
                RETURN 'lost';
            END IF;
            IF info.id IS NOT NULL THEN
                INSERT INTO sessions VALUES (
                    DEFAULT, name, info.agent, info.status, info.title, info.created, info.updated,
                    info.turns, info.usage, info.parent, info.sender, info.project, info.source
                ) ON CONFLICT (id) DO UPDATE SET (
                    agent, status, title, created, updated, turns, usage, parent, sender, project, source
                ) = (
                    info.agent, info.status, info.title, info.created, info.updated,
                    info.turns, info.usage, info.parent, info.sender, info.project, info.source
                );
            END IF;
            SELECT key INTO own FROM sessions WHERE id = name FOR NO KEY UPDATE;
            IF NOT FOUND THEN
                DELETE FROM receipts WHERE id = receipt;
                RETURN 'unlisted';
            END IF;
            INSERT INTO events
            SELECT own, (SELECT coalesce(max(position), 0) FROM events WHERE session = own) + place, event
            FROM unnest(added) WITH ORDINALITY AS new (event, place);
            RETURN 'done';
        END $$;

        CREATE FUNCTION post_letter(receipt UUID, name TEXT, number BIGINT, letter TEXT)
        RETURNS VOID LANGUAGE plpgsql AS $$
        BEGIN
            INSERT INTO receipts VALUES (receipt) ON CONFLICT DO NOTHING;
            IF NOT FOUND THEN RETURN; END IF;
            -- Readers count letters, so a session's must commit in the order of their keys.
            PERFORM pg_advisory_xact_lock(number);
            INSERT INTO inbox (session, data) VALUES (name, letter);
            PERFORM pg_notify('{LETTERS}', number::TEXT);
        END $$
    """,
}


def check_server(connection: Connection, where: object) -> None:
    if (major := connection.info.server_version // 10_000) < OLDEST_SERVER:
        raise StoreError(
            f"{where} is on PostgreSQL {major}, and Stoic needs {OLDEST_SERVER} or newer. Upgrade the server."
        )
    if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
        raise StoreError(f"{where} has the encoding {encoding}. Create a database with ENCODING 'UTF8'.")


def migrate(connection: Connection, where: object) -> None:
    if _version(connection, where) == len(MIGRATIONS):
        return
    with connection.transaction():
        connection.execute(f"SELECT pg_advisory_xact_lock({number_of('stoic schema')})")
        # Read again under the lock: another process may have got there first.
        if not (version := _version(connection, where)):
            # A role that was given the schema may have no right to create one, even IF NOT EXISTS.
            if not connection.execute("SELECT FROM pg_namespace WHERE nspname = 'stoic'").rowcount:
                connection.execute("CREATE SCHEMA stoic")
            connection.execute("CREATE TABLE stoic.format AS SELECT 0 AS version")
        for script in list(MIGRATIONS.values())[version:]:
            connection.execute(script)
        connection.execute(f"UPDATE stoic.format SET version = {len(MIGRATIONS)}")


def table_names(connection: Connection) -> list[str]:
    query = "SELECT tablename::TEXT FROM pg_tables WHERE schemaname = 'stoic'"
    return [name for (name,) in connection.execute(query)]


def _version(connection: Connection, where: object) -> int:
    if "format" not in table_names(connection):
        return 0
    ((version,),) = connection.execute("SELECT version FROM stoic.format")
    if version > len(MIGRATIONS):
        raise StoreError(
            f"{where} has format {version}, from a newer Stoic; this one reads up to {len(MIGRATIONS)}. "
            "Upgrade Stoic. The database was not changed."
        )
    return int(version)
