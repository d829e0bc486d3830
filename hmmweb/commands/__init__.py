"""This package is the `trellis` command. `group` lists its subcommands."""

from hmmweb.commands.group import COMMANDS, main, run
