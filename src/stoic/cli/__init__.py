"""The `stoic` command."""

import os
import sys

from stoic.cli.app import app
from stoic.cli.terminal import print_error
from stoic.kernel.errors import StoicError, UsageError


def main() -> None:
    """Run the command line. A usage error exits with 2, and any other error of ours with 1."""
    try:
        app(prog_name="stoic")
    except StoicError as error:
        if os.environ.get("STOIC_DEBUG"):
            raise
        print_error(error)
        sys.exit(2 if isinstance(error, UsageError) else 1)
