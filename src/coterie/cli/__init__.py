"""The command: arguments in, tables out. Each command imports the library only when it runs, so help is quick."""

from coterie.cli.app import main

__all__ = ["main"]
