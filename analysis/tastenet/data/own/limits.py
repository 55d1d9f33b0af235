"""How large a user's file may be. ml-32m has 32 million rows in 0.9 GB."""

from tastenet.errors import InputError

LIMITS = {
    "bytes": 4_000_000_000,
    "bytes of unpacked workbook": 500_000_000,
    "rows": 150_000_000,
    "rows of one person's ratings": 100_000,
    "columns": 100_000,
    "cells": 600_000_000,
    "cells of workbook": 30_000_000,
}


def check_size(path: object, unit: str, amount: int) -> None:
    if amount > LIMITS[unit]:
        raise InputError(f"{path} holds more than the limit of {LIMITS[unit]:,} {unit}. Use a part of it.")
