"""The `fewest` command."""

import signal
import sys

from fewest import _native


def main() -> int:
    """Run the command on this process's arguments, and return its exit code."""
    # The command handles Ctrl-C itself, and Python's handler would add a traceback to that.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(["fewest", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
