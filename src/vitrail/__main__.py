"""The `vitrail` command: it sets its process up, and then runs the command line."""

from vitrail.threads import set_up_process, sharing_cores


def main() -> None:
    set_up_process()
    from vitrail import cli

    with sharing_cores():
        cli.main()


if __name__ == "__main__":
    main()
