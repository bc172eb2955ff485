"""The salient command, which hands over to the program inside this package."""

import os
import signal
import subprocess
import sys

from ._child import program


def main() -> None:
    command = [program(), *sys.argv[1:]]
    if sys.platform == "win32":  # it has no exec that keeps the console waiting
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the program gets Ctrl-C too, and answers it
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
