"""The two failures that are explained to the user in a line, with no traceback."""

INTERRUPTED = 130  # the exit status after Ctrl-C


class InputError(Exception):
    """A file, a setting or the machine is at fault. The message names the cause and the remedy."""


class LeftOut(Exception):
    """The data cannot support an experiment. The message completes "left out because ..." in the paper."""
