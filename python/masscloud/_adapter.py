"""Preparing the graphics driver."""

import os
import sys


def silence_mesa() -> None:
    """Turn off Mesa's device-selection layer where there is no desktop, since it then prints a harmless error."""
    if sys.platform == "linux" and "XDG_RUNTIME_DIR" not in os.environ:
        os.environ.setdefault("NODEVICE_SELECT", "1")
