"""Parse the options that say how to read a user's file, as the messages about such a file print them."""

import re
from collections.abc import Sequence

from lexiscope.errors import LexiscopeError

COMMA_BEFORE_NAME = re.compile(r",(?=\s*\w+\s*=)")  # a header may have commas too


def parse_columns(option_values: Sequence[str] | None) -> dict[str, str]:
    """Parse each use of --columns into one mapping, from a query's column to the file's header for it."""
    headers = {}
    for value in option_values or ():
        for assignment in COMMA_BEFORE_NAME.split(value):
            name, _, header = (part.strip() for part in assignment.partition("="))
            if not (name and header):
                raise LexiscopeError(
                    f"Cannot read --columns {value!r}. Write NAME=HEADER, as in first=en_cue,second=en_target."
                )
            headers[name.lower()] = header
    return headers


def parse_layout(lines: Sequence[str]) -> dict[str, object]:
    """Read each use of --layout as a line of a config."""
    layout: dict[str, object] = {}
    for line in lines:
        import yaml  # imported late, since few queries need it

        try:
            layout |= yaml.safe_load(line)
        except (yaml.YAMLError, TypeError, ValueError) as error:
            raise LexiscopeError(f"Cannot read --layout {line!r}. Write KEY: VALUE, as in 'missing: [99]'.") from error
    return layout
