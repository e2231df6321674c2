"""An index of what the logs hold: each session's words, for search, and its runs, for counting.

An append does not write it. A trigger counts the changes to each listing, and `catch_up` reads the events
that those sessions have gained. Its rows go with their session, in the transaction that deletes that.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, dataclass, field
from typing import Any, Literal, NamedTuple

from msgspec import DecodeError

from stoic._util.words import indexed_words, sought_words
from stoic.kernel import events as ev
from stoic.kernel.hosted import HostedCall
from stoic.kernel.inbox import Decision, Signal
from stoic.kernel.messages import Message, text_of
from stoic.kernel.stream import ToolCall
from stoic.storage.spending import day_of
from stoic.storage.store import parted
from stoic.storage.tables import Feature, Sql, Tables, insert_rows

_SESSION = "session BIGINT NOT NULL REFERENCES sessions ON DELETE CASCADE"
_CHANGED = """INSERT INTO indexed_logs VALUES (NEW.key, 0, 1)
    ON CONFLICT (session) DO UPDATE SET changes = indexed_logs.changes + 1"""
# Stoic never changes an event, but an operator may, to take out something that should not have been said.
_START_AGAIN = (
    "DELETE FROM log_words WHERE session = OLD.session; DELETE FROM log_runs WHERE session = OLD.session; "
    "UPDATE indexed_logs SET position = 0, changes = changes + 1 WHERE session = OLD.session"
)
_WORDS = f"""CREATE TABLE log_words (
        {_SESSION}, word TEXT %s NOT NULL, is_said SMALLINT NOT NULL, PRIMARY KEY (session, word)
    ){{without_rowid}}"""
LOG_INDEX = Feature(
    "the index of logs",
    [
        (
            {"sqlite": _WORDS % "", "postgresql": _WORDS % 'COLLATE "C"'},
            f"""CREATE INDEX log_words_by_word ON log_words (word);
            CREATE TABLE log_runs (
                {_SESSION}, position BIGINT NOT NULL, day TEXT NOT NULL, last_day TEXT NOT NULL,
                model TEXT NOT NULL, failures SMALLINT NOT NULL, waits BIGINT NOT NULL,
                PRIMARY KEY (session, position)
            ){{without_rowid}};
            CREATE INDEX log_runs_by_day ON log_runs (day);
            CREATE INDEX log_runs_by_model ON log_runs (model, day);
            CREATE TABLE indexed_logs (
                {_SESSION} PRIMARY KEY, position BIGINT NOT NULL, changes BIGINT NOT NULL
            ){{without_rowid}};
            CREATE INDEX indexed_logs_by_news ON indexed_logs (session) WHERE changes > 0""",
            {
                "sqlite": f"""CREATE TRIGGER index_new AFTER INSERT ON sessions BEGIN {_CHANGED}; END;
                    CREATE TRIGGER index_more AFTER UPDATE ON sessions BEGIN {_CHANGED}; END;
                    CREATE TRIGGER index_again AFTER UPDATE ON events BEGIN {_START_AGAIN}; END""",
                "postgresql": f"""CREATE FUNCTION index_more() RETURNS TRIGGER LANGUAGE plpgsql
                    SET search_path = stoic AS $$ BEGIN {_CHANGED}; RETURN NULL; END $$;
                    CREATE FUNCTION index_again() RETURNS TRIGGER LANGUAGE plpgsql
                    SET search_path = stoic AS $$ BEGIN {_START_AGAIN}; RETURN NULL; END $$;
                    CREATE TRIGGER index_more AFTER INSERT OR UPDATE ON sessions
                    FOR EACH ROW EXECUTE FUNCTION index_more();
                    CREATE TRIGGER index_again AFTER UPDATE ON events
                    FOR EACH ROW EXECUTE FUNCTION index_again()""",
            },
            "INSERT INTO indexed_logs SELECT key, 0, 1 FROM sessions",
        )
    ],
)
TABLE_NAMES = ("log_words", "log_runs", "indexed_logs")

Progress = Callable[[int, int], object]
Had = Literal["run", "failure", "wait", "cost"]

# A session that is under way stays changed, since it gains events with no change to its listing.
_BEHIND = """FROM indexed_logs AS kept JOIN sessions ON key = kept.session WHERE changes > 0 AND (
    status <> 'unfinished'
    OR EXISTS (SELECT 1 FROM events WHERE events.session = key AND events.position > kept.position))"""
_ADD_WORDS = (
    "ON CONFLICT (session, word) DO UPDATE SET is_said = 1 WHERE excluded.is_said > log_words.is_said"
)
_ADD_RUNS = """ON CONFLICT (session, position) DO UPDATE SET last_day = excluded.last_day,
    model = excluded.model, failures = excluded.failures, waits = excluded.waits"""
_NOT_FAILURES = ("completed", "suspended", "user_abort")
_LONGEST_WORD = 32
_LONGEST_TEXT = 200_000
_AFTER_ANY_LETTER = "\U0010ffff"
_AS_ID = " "
"""An id is indexed after this, which no word starts with, so that it is found in any tenant."""
_FEW_SESSIONS = 1000
_EVENTS_A_READ = 20
_SESSIONS_A_WRITE = 100
_BYTES_A_WRITE = 100_000
"""Every append to SQLite waits for a write to the index, so each is short."""


class Test(NamedTuple):
    """This is a condition on a row of `sessions`, with its parameters."""

    sql: str
    values: Sequence[object] = ()


async def catch_up(tables: Tables, progress: Progress | None = None) -> None:
    """Index all that had been logged when this was called."""
    ((total, below),) = await tables.rows(f"SELECT count(*), max(key) + 1 {_BEHIND}")
    done = 0
    while total and below:
        # Each session is passed once, or a busy store would keep this going.
        below, count = await tables.write(lambda db: _index_some(db, tables, below))  # noqa: B023
        if progress:
            progress(done := done + count, total)


def word_tests(text: str, *, only_said: bool) -> list[Test]:
    """Give a test for each word of a query: that a word of the session starts with it.

    With `only_said`, that word must be from the conversation, which is all that a user may see.
    """
    said = " AND is_said = 1" * only_said
    # Given both ends of the span, PostgreSQL would go through the word's sessions again for each session.
    later = f"SELECT word FROM log_words WHERE session = sessions.key AND word >= ?{said}"
    return [Test(f"({later} ORDER BY session, word LIMIT 1) < ?", span) for span in _spans(text)]


def few_matches(db: Sql, text: str) -> list[int] | None:
    """Give the keys of the sessions that have the query's rarest word, or that id, if they are few.

    Sessions with common words are soon found by going through all of them, from the newest.
    """
    query = "SELECT session FROM log_words WHERE word >= ? AND word < ? LIMIT ?"
    count = f"SELECT count(*) FROM ({query}) AS found"
    sizes = [(db.execute(count, (*span, _FEW_SESSIONS)).fetchone()[0], span) for span in _spans(text)]
    size, rarest = min(sizes, default=(0, ()))
    if size == _FEW_SESSIONS:
        return None
    keys = db.execute(query, (*rarest, _FEW_SESSIONS)).fetchall() if size else []
    keys += db.execute("SELECT session FROM log_words WHERE word = ?", (_AS_ID + text,)).fetchall()
    return [key for (key,) in keys]


def run_test(had: Had, since: str | None, until: str | None, model: str | None) -> Test:
    """Test for a session with such a run. A cost falls on any of a run's days, the rest on its first."""
    given = {"last_day >= ?" if had == "cost" else "day >= ?": since, "day <= ?": until, "model = ?": model}
    tests = [test for test, value in given.items() if value is not None]
    tests.append({"failure": "failures > 0", "wait": "waits > 0"}.get(had, "true"))
    query = f"key IN (SELECT session FROM log_runs WHERE {' AND '.join(tests)})"
    return Test(query, [value for value in given.values() if value is not None])


def _spans(text: str) -> list[tuple[str, str]]:
    starts = dict.fromkeys(word[:_LONGEST_WORD] for word in sought_words(text))
    return [(start, start + _AFTER_ANY_LETTER) for start in starts]


@dataclass
class _Run:
    """This is a row of `log_runs`, without its session."""

    position: int
    day: str
    last_day: str
    model: str
    failures: int = 0
    waits: int = 0


@dataclass
class _Reading:
    """This gathers what the next events of one session add to the index."""

    session: str
    position: int
    runs: list[_Run]
    words: dict[str, bool] = field(default_factory=dict)
    size: int = 0
    is_fork: bool = False

    def add_event(self, data: str) -> None:
        self.position, self.size = self.position + 1, self.size + len(data)
        try:
            event = ev.decode_event(data)
        except DecodeError:
            return  # One damaged log must not stop every search.
        self._add(" ".join(_strings(_said(event))), True)
        self._add(" ".join(_strings(_done(event))), False)
        self._count(event)

    def _add(self, text: str, is_said: bool) -> None:
        for word in {word[:_LONGEST_WORD] for word in indexed_words(text[:_LONGEST_TEXT])}:
            self.words[word] = is_said or self.words.get(word, False)

    def _count(self, event: ev.Event) -> None:
        is_taken_up_by_a_fork = isinstance(event, ev.Woken) and not self.runs
        if isinstance(event, ev.RunStarted) or is_taken_up_by_a_fork:
            model = getattr(event, "provider", "") or (self.runs[-1].model if self.runs else "")
            self.runs.append(_Run(self.position, day := day_of(event.at), day, model))
        if not self.runs:
            return
        run = self.runs[-1]
        run.last_day = day_of(event.at)
        match event:
            case ev.Equipped(model=model) | ev.Replied(model=model) if model:
                run.model = model.replace("\0", "")
            case ev.Parked(pending=pending):  # A sub-agent's calls count in its own session.
                run.waits += any(each.session == self.session for each in pending)
            case ev.Woken():
                run.failures = 0
            case ev.RunEnded(status=status):
                run.failures = int(status not in _NOT_FAILURES)
            case ev.Forked():  # The runs so far were the original's.
                self.runs, self.is_fork = [], True


def _index_some(db: Sql, tables: Tables, below: int) -> tuple[int, int]:
    """Index the sessions whose keys come next below this one. Give where to go on, and how many are done."""
    query = f"SELECT key, id, status, kept.position, changes {_BEHIND} AND kept.session < ?"
    # The lock keeps them from being deleted meanwhile, and lets their writers pass.
    lock = "FOR KEY SHARE OF sessions" if tables.dialect == "postgresql" else ""
    found = db.execute(f"{query} ORDER BY kept.session DESC LIMIT ? {lock}", (below, _SESSIONS_A_WRITE))
    words, runs, places, room, done = [], [], [], _BYTES_A_WRITE, 0
    for key, id, status, position, changes in (sessions := found.fetchall()):
        reading = _Reading(parted(id)[1], position, _last_run(db, key) if position else [])
        if not position:
            reading.words[_AS_ID + reading.session] = True
        is_whole = _read_on(db, key, reading, room)
        if reading.is_fork:
            db.execute("DELETE FROM log_runs WHERE session = ?", (key,))
        words += [(key, word, int(is_said)) for word, is_said in reading.words.items()]
        runs += [(key, *astuple(run)) for run in reading.runs]
        places.append((reading.position, changes if is_whole and status != "unfinished" else 0, key))
        if is_whole:
            below, done = key, done + 1
        if (room := room - reading.size) <= 0:
            break
    insert_rows(db, "log_words", words, _ADD_WORDS)
    insert_rows(db, "log_runs", runs, _ADD_RUNS)
    db.executemany("UPDATE indexed_logs SET position = ?, changes = changes - ? WHERE session = ?", places)
    return below if sessions else 0, done


def _last_run(db: Sql, key: int) -> list[_Run]:
    query = "SELECT * FROM log_runs WHERE session = ? ORDER BY position DESC LIMIT 1"
    return [_Run(*row[1:]) for row in db.execute(query, (key,)).fetchall()]


def _read_on(db: Sql, key: int, reading: _Reading, room: int) -> bool:
    """Read about this many more bytes of a log, and say whether that reached its end."""
    query = "SELECT data FROM events WHERE session = ? AND position > ? ORDER BY position LIMIT ?"
    while True:
        page = db.execute(query, (key, reading.position, _EVENTS_A_READ)).fetchall()
        for (data,) in page:
            if reading.size >= room:
                return False
            reading.add_event(data)
        if len(page) < _EVENTS_A_READ:
            return True


def _said(event: ev.Event) -> Any:
    match event:
        case ev.RunStarted(goal):
            return text_of(goal)
        case ev.Replied(message):
            return _of_message(message)
        case ev.Imported(messages):
            return list(map(_of_message, messages))
        case ev.Received(Signal("message", payload)) | ev.Heard(Signal("message", payload)):
            return payload
    return None


def _done(event: ev.Event) -> Any:
    match event:
        case ev.Relayed(call) | ev.StepCalled(call):
            return [call.name, call.arguments]
        case ev.CallFinished(_, content):
            return text_of(content)
        case ev.Received(Signal(_, value) | Decision(value=value)) | ev.Reported(_, value):
            return value
        case ev.RunEnded(_, error):
            return error
    return None


def _of_message(message: Message) -> list[Any]:
    calls: list[ToolCall | HostedCall] = [*message.calls, *message.hosted]
    return [message.text, *([call.name, call.arguments] for call in calls)]


def _strings(value: Any) -> Iterator[str]:
    """Yield the keys and values in JSON as text. Its encoding would join an escape to the next word."""
    waiting = [value]
    while waiting:
        match waiting.pop():
            case dict(fields):
                waiting += reversed(fields.items())
            case list(items) | tuple(items):
                waiting += reversed(items)
            case other if other is not None:
                yield str(other)
