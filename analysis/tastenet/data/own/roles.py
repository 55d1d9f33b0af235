"""Whether a table of ratings is long or wide, and which column of a long one is which."""

import re
from collections.abc import Sequence

from tastenet.data.own import table as names
from tastenet.data.own.films import FILM_NAMES
from tastenet.data.own.settings import ReadingSettings, setting
from tastenet.data.own.table import Table, find_roles, key, names_columns
from tastenet.data.own.values import is_number, mostly_numbers, number, shown
from tastenet.errors import InputError

ROLES = {"user": names.USER, "movie": names.FILM, "rating": names.RATING, "time": names.TIME}
ROW_NUMBERS = re.compile(r"|unnamed\d+|index|id|row(id|names?|number)?|no|x")
COUNTS = re.compile("count|plays|listens|clicks|views|visits|quantity|hours|minutes")
LARGEST_GUESSED_RATING = 100
SET_COLUMNS = setting("columns", "USER", "FILM", "RATING", "TIME")


def is_header(row: Sequence[str], columns: Sequence[str] | None) -> bool:
    roles = find_roles(row, ROLES)
    # A wide table's columns may be named by id.
    numbered = len(row) > 2 and len(set(row)) == len(row) and all(name.isdecimal() for name in row[1:])
    return (
        names_columns(row, columns)
        or (numbered and len(row[0]) > 1 and bool(roles.keys() & {"user", "movie"}))
        or {"user", "movie"} <= roles.keys()
        or (len(roles) > 1 and "rating" in roles and not any(map(is_number, row)))
    )


def find_layout(table: Table, settings: ReadingSettings) -> str:
    roles = find_roles(table.header, ROLES)
    if settings.layout:
        return settings.layout
    if settings.columns or {"user", "movie"} <= roles.keys() or {"movie", "rating"} <= roles.keys():
        return "long"
    if "rating" in roles and table.width <= 6 and ("user" not in roles or table.repeats(roles["user"])):
        return "long"
    if table.width <= 4 and (not any(table.header) or table.repeats(roles.get("user", 0))):
        return "long"
    return "wide_by_film" if roles.get("movie", 2) <= 1 else "wide"


def long_roles(table: Table, columns: Sequence[str] | None) -> dict[str, int]:
    """The places of the user and film, and of the rating and time if there are any."""
    if columns:
        roles = table.places(ROLES, columns)
        if "movie" not in roles:
            raise unclear(table)
        return roles
    roles = find_roles(table.header, ROLES)
    for place in (place for role, place in roles.items() if role != "time"):
        if [*map(key, table.header)].count(key(table.header[place])) > 1:
            raise InputError(
                f"{table.cells.path} has two columns called {shown(table.header[place])}. "
                f"Set {SET_COLUMNS}, by number."
            )
    if roles.keys() >= {"user", "movie", "rating"}:
        return roles
    found = _completed(table, roles)
    if guessed := [f"{table.name(found[role])} is the {role}" for role in found if role not in roles]:
        swapped = set_columns(table, found | {"user": found["movie"], "movie": found["user"]})
        advice = f"If not, set {SET_COLUMNS}" if "user" in roles else f"If films come first, set {swapped}"
        table.cells.note("Guessed", f"{', '.join(guessed).replace('the movie', 'the film')}. {advice}.")
    return found


def set_columns(table: Table, roles: dict[str, int]) -> str:
    """The setting that gives these roles."""
    numbers = [table.cells.number(roles[role]) if role in roles else "none" for role in ROLES]
    return setting("columns", *numbers[: 4 if "time" in roles else 3])


def unclear(table: Table) -> InputError:
    grid = "a row for each user" + ("" if any(table.header) else " and no ids")
    return InputError(
        f"{table.cells.path} is no table of ratings, or its columns ({table.listing()}) are not clear. "
        f"With a row for each rating, set {SET_COLUMNS}, where none skips the rating or time; "
        f"with {grid}, set {setting('layout', 'wide' if any(table.header) else 'matrix')}."
    )


def _completed(table: Table, roles: dict[str, int]) -> dict[str, int]:
    """Gives the roles that no name claims to the other columns, in the order user, film, rating, time."""
    guessed = [role for role in ("user", "movie") if role not in roles]
    described = find_roles(table.header, FILM_NAMES | {"tag": ("tag",)})
    free = [place for place in range(table.width) if place not in {*roles.values(), *described.values()}]
    numbers_rows = any(table.header) and ROW_NUMBERS.fullmatch(key(table.header[0])) and not table.repeats(0)
    if numbers_rows and 0 in free and len(free) > len(guessed):
        free.remove(0)
    nobody = "user" in guessed and "rating" in roles
    if nobody and (not free or "year" in described or table.width > 4 or not table.repeats(free[0])):
        raise InputError(
            f"{table.cells.path} has no column of users. If it holds one person's ratings, use "
            f"`tastenet recommend`; otherwise set {SET_COLUMNS}."
        )
    if len(free) < len(guessed) or (guessed and table.width > 6):
        raise unclear(table)
    roles = roles | {role: free.pop(0) for role in guessed}
    rated = [] if "rating" in roles else [place for place in free if _looks_rated(table, place)]
    if len(rated) == 1 or (rated and not any(table.header)):
        roles["rating"] = free.pop(free.index(rated[0]))
    if guessed and "time" not in roles and free and _looks_timed(table.sample(free[0])):
        roles["time"] = free.pop(0)
    if "rating" not in roles:  # implicit feedback, unless a column that is left may hold the ratings
        prose = table.cells.separator == " " and not mostly_numbers(table.sample(roles["movie"]))
        if free or (guessed and (prose or not all(table.repeats(roles[role]) for role in ("user", "movie")))):
            raise unclear(table)
    return roles


def _looks_rated(table: Table, place: int) -> bool:
    texts = table.sample(place)
    large = 2 * sum(abs(number(text)) > LARGEST_GUESSED_RATING for text in texts) > sum(map(is_number, texts))
    return mostly_numbers(texts) and not large and not COUNTS.search(key(table.header[place]))


def _looks_timed(texts: Sequence[str]) -> bool:
    return 2 * sum(bool(re.search(r"\d{4}|\d+\W\w+\W\d+", text)) for text in texts) > len(texts)
