"""The `tastenet` command."""

import argparse
import atexit
import gc
import importlib
import os
import sys
from collections.abc import Sequence

from tastenet.commands import printable
from tastenet.errors import INTERRUPTED, InputError

COMMANDS = {
    "inspect": "show what is understood of a table of ratings",
    "run": "build the paper in this directory; further options go to Snakemake",
    "recommend": "recommend films from a personal export or a typed list",
    "predict": "give your chance of liking each film that you name, with the reasons",
}
PASSES_OPTIONS_ON = "run"


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if argv is None and PASSES_OPTIONS_ON not in words[:1]:
        # Searching the imported libraries for garbage, on the way in and out, is a fifth of a short command.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    try:
        status = _dispatch(words)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # The reader (`head`, say) has left. Python would complain again on closing the stream.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except InputError as error:
        _complain(str(error))
    except OSError as error:
        _complain(f"{error.filename}: {error.strerror}." if error.filename and error.strerror else str(error))
    except KeyboardInterrupt:
        _complain("Interrupted.")
        return INTERRUPTED
    return 1


def _dispatch(words: list[str]) -> int:
    """Only the chosen command's module is imported, and only its parser sees the words after it."""
    overview = argparse.ArgumentParser(prog="tastenet", description="Readable networks for taste in films.")
    choices = overview.add_subparsers(dest="command", required=True)
    for name, purpose in COMMANDS.items():
        choices.add_parser(name, help=purpose)
    name = overview.parse_args(words[:1]).command
    command = importlib.import_module(f"tastenet.commands.{name}")
    parser = argparse.ArgumentParser(prog=f"tastenet {name}", description=COMMANDS[name], allow_abbrev=False)
    command.add_arguments(parser)
    if name != PASSES_OPTIONS_ON:
        return command.main(parser.parse_intermixed_args(words[1:]))
    arguments, passed_on = parser.parse_known_args(words[1:])
    arguments.passed_on = passed_on
    return command.main(arguments)


def _complain(message: str) -> None:
    print(f"tastenet: {printable(message)}", file=sys.stderr)


if __name__ == "__main__":
    sys.exit(main())
