"""The `flotsam` command."""

import signal
import sys

from flotsam import _native


def main() -> int:
    """Run the command that the process was started with, and return its exit status."""
    # Python's handler only sets a flag, which nothing would read until the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["flotsam", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
