"""A throwaway cluster on loopback: PostgreSQL, Temporal, two workers and the server. Ctrl-C stops it."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1]))

from tests.support.postgres import Postgres  # noqa: E402
from tests.support.temporal import Temporal  # noqa: E402


def stop(process: subprocess.Popen) -> None:
    process.terminate()
    process.wait()


def main() -> None:
    if missing := [name for name in ("initdb", "temporal") if not shutil.which(name)]:
        sys.exit(f"{' and '.join(missing)} must be on PATH. See docs/cluster.md.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as running:
        folder = Path(running.enter_context(tempfile.TemporaryDirectory()))
        environment = os.environ | {"STOIC_STORE": running.enter_context(Postgres(durable=True)).fresh()}
        running.callback((temporal := Temporal(folder)).stop)
        (folder / "stoic.toml").write_text(
            (HERE / "stoic.toml").read_text().replace("127.0.0.1:7233", temporal.address)
        )
        for command in (["worker"], ["worker"], ["serve", *sys.argv[1:]]):
            # In sessions of their own, so that Ctrl-C stops them in order, before what they depend on.
            stoic = [sys.executable, "-m", "stoic", *command]
            running.callback(
                stop, last := subprocess.Popen(stoic, cwd=folder, env=environment, start_new_session=True)
            )
        last.wait()


if __name__ == "__main__":
    main()
