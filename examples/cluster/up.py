"""A throwaway cluster on loopback: PostgreSQL, Temporal, two workers and the server. Ctrl-C stops it."""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1]))

from tests.support.needs import program  # noqa: E402
from tests.support.postgres import Postgres  # noqa: E402
from tests.support.temporal import Temporal  # noqa: E402

STOPS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}


def start(command: list[str], folder: Path, store: str) -> subprocess.Popen:
    return subprocess.Popen(
        [sys.executable, "-m", "stoic", *command],
        cwd=folder,
        env=os.environ | {"STOIC_STORE": store},
        start_new_session=True,  # So that Ctrl-C stops it in its turn, before what it depends on.
        preexec_fn=lambda: signal.pthread_sigmask(signal.SIG_UNBLOCK, STOPS),
    )


def stop(processes: list[subprocess.Popen]) -> None:
    for process in processes:
        process.terminate()
    for process in processes:
        process.wait()


def is_told_to_stop() -> bool:
    return bool(signal.sigpending() & STOPS)


def run_until_stopped() -> int:
    with ExitStack() as running:
        print("Starting PostgreSQL and Temporal.", file=sys.stderr)
        # PostgreSQL's folder goes inside this one, and belongs to another user if this is root.
        tempfile.tempdir = running.enter_context(tempfile.TemporaryDirectory())
        os.chmod(tempfile.tempdir, 0o711)
        store = running.enter_context(Postgres(durable=True)).fresh()
        folder = Path(tempfile.mkdtemp())
        running.callback((temporal := Temporal(folder)).stop)
        config = (HERE / "stoic.toml").read_text()
        (folder / "stoic.toml").write_text(config.replace("127.0.0.1:7233", temporal.address))
        print(f"Temporal is at {temporal.address}. Ctrl-C stops all, and drops the data.", file=sys.stderr)
        processes: list[subprocess.Popen] = []
        running.callback(stop, processes)
        for command in (["worker"], ["worker"], ["serve", *sys.argv[1:]]):
            processes.append(start(command, folder, store))
        while not is_told_to_stop():
            with suppress(subprocess.TimeoutExpired):
                return processes[-1].wait(0.2)
    return 0


def main() -> int:
    # Signals wait until they are asked for, so that none cuts a start or a stop in half.
    signal.pthread_sigmask(signal.SIG_BLOCK, STOPS)
    try:
        program("temporal"), program("initdb")
        return run_until_stopped()
    except (pytest.skip.Exception, pytest.fail.Exception) as lack:
        if is_told_to_stop():
            return 0
        sys.exit(f"The cluster {lack}. See docs/cluster.md.")
    except AssertionError:
        if is_told_to_stop():  # Ctrl-C also reaches initdb, which then fails.
            return 0
        raise


if __name__ == "__main__":
    sys.exit(main())
