"""The `vitrail` command: it sets its process up, and then runs the command line."""

import atexit
import gc

from vitrail.threads import set_up_process, sharing_cores


def main() -> None:
    set_up_process()
    atexit.register(gc.freeze)  # or Python spends up to a second searching torch's objects for cycles as it exits
    from vitrail import cli

    with sharing_cores():
        cli.main()


if __name__ == "__main__":
    main()
