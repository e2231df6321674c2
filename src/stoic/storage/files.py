"""Stoic's own stores keep each file once, under the SHA-256 of its bytes, apart from the logs.

A session *holds* the files that its events and letters name. It comes to hold one in the transaction that
stores the event or the letter, and a file goes in the transaction that erases its last holder. So a crash
leaves no file without a session, and no event without its file.
"""

from collections.abc import Mapping

from stoic.storage.tables import Sql

Files = Mapping[str, bytes]
"""These are by their hashes. Empty bytes stand for a file that the store must have already."""

FILE_TABLES = """CREATE TABLE files (sha256 TEXT PRIMARY KEY, data {bytes} NOT NULL);
    CREATE TABLE file_holders (
        session TEXT NOT NULL,
        sha256 TEXT NOT NULL REFERENCES files,
        PRIMARY KEY (session, sha256)
    ){without_rowid};
    CREATE INDEX holders_by_file ON file_holders (sha256)"""

READ = "SELECT data FROM file_holders JOIN files USING (sha256) WHERE session = ? AND sha256 = ?"
LIST = "SELECT sha256 FROM file_holders WHERE session = ? ORDER BY sha256"

_IS_UNHELD = "NOT EXISTS (SELECT 1 FROM file_holders WHERE file_holders.sha256 = files.sha256)"
_LOCK = f"{int.from_bytes(b'Stoi')}, {int.from_bytes(b'file')}"

# Those who add holders share a lock, and one who removes files has it alone. Otherwise a file could go just
# as it gains a holder, or stay because its last two holders each saw the other.
POSTGRES_FILE_FUNCTIONS = f"""
    CREATE FUNCTION hold_files(receipt UUID, name TEXT, hashes TEXT[], contents BYTEA[])
    RETURNS VOID LANGUAGE plpgsql AS $$
    BEGIN
        INSERT INTO receipts VALUES (receipt) ON CONFLICT DO NOTHING;
        IF NOT FOUND THEN RETURN; END IF;
        PERFORM pg_advisory_xact_lock_shared({_LOCK});
        INSERT INTO files SELECT * FROM unnest(hashes, contents) AS new (hash, content)
        WHERE content <> '' ORDER BY hash ON CONFLICT DO NOTHING;
        INSERT INTO file_holders SELECT name, hash FROM unnest(hashes) AS hash
        ORDER BY hash ON CONFLICT DO NOTHING;
    END $$;

    CREATE FUNCTION release_files(name TEXT) RETURNS VOID LANGUAGE plpgsql AS $$
    DECLARE
        hashes TEXT[] := ARRAY(SELECT sha256 FROM file_holders WHERE session = name);
    BEGIN
        IF cardinality(hashes) = 0 THEN RETURN; END IF;
        PERFORM pg_advisory_xact_lock({_LOCK});
        DELETE FROM file_holders WHERE session = name;
        DELETE FROM files WHERE sha256 = ANY(hashes) AND {_IS_UNHELD};
    END $$"""


def hold_files(db: Sql, session: str, files: Files) -> None:
    """Have a session in SQLite hold these files, and store those that are new."""
    db.executemany("INSERT OR IGNORE INTO files VALUES (?, ?)", [row for row in files.items() if row[1]])
    db.executemany("INSERT OR IGNORE INTO file_holders VALUES (?, ?)", [(session, each) for each in files])


def release_files(db: Sql, session: str) -> None:
    """Have a session in SQLite hold no files, and delete those that no other holds."""
    held = db.execute(LIST, (session,)).fetchall()
    db.execute("DELETE FROM file_holders WHERE session = ?", (session,))
    db.executemany(f"DELETE FROM files WHERE sha256 = ? AND {_IS_UNHELD}", held)
