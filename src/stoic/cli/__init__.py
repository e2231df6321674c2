"""The `stoic` command."""

import os
import sys

from stoic.cli.app import app
from stoic.cli.terminal import complain
from stoic.kernel.errors import StoicError, UsageError


def main() -> None:
    try:
        app(prog_name="stoic")
    except StoicError as error:
        if os.environ.get("STOIC_DEBUG"):
            raise
        complain(error)
        sys.exit(2 if isinstance(error, UsageError) else 1)
