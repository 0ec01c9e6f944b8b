"""The `masscloud` command."""

import os
import signal
import sys
import sysconfig

from . import _core
from ._adapter import silence_mesa


def main() -> None:
    """Run the command with this process's arguments, and exit with its status."""
    # Python's own handler would only take effect once the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    silence_mesa()
    sys.exit(_core.main(sys.argv))


if __name__ == "__main__":
    sys.argv[0] = os.path.join(sysconfig.get_path("scripts"), "masscloud")
    main()
