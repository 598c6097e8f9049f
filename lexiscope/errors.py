"""The error that users see without a traceback."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

MOST_LISTED = 200
NOTE = "Note: "  # starts a line of a job's log that the user should see


class LexiscopeError(Exception):
    """A problem the user can fix. The message names the cause and the remedy."""


class NewerFormatError(LexiscopeError):
    """A results folder from a later release, which must be neither misread nor overwritten."""


def unknown_name(what: str, name: str, valid: Iterable[str]) -> str:
    """Say that a name is not valid, and which is nearest."""
    choices = list(valid)
    nearest = get_close_matches(name.lower(), choices, n=1, cutoff=0.4)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    listed = f" Valid: {', '.join(choices) or 'none here'}." if len(choices) <= MOST_LISTED else ""
    return f"unknown {what} '{name}'.{hint}{listed}"


def check_known(what: str, name: str, valid: Collection[str]) -> None:
    if name not in valid:
        raise LexiscopeError(unknown_name(what, name, valid))
