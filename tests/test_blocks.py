"""Where the blocks of a long file begin and end must not show in what is read."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from own_files import parquet, rated, read
from tastenet.data import blocks
from tastenet.data.dataset import assemble
from tastenet.data.own import delimited

BLOCK = 16


@pytest.fixture(autouse=True)
def small_blocks_on_two_threads(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK", BLOCK)
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 40)
    monkeypatch.setattr(pa, "cpu_count", lambda: 2)


@pytest.mark.parametrize("save", [lambda table: table.to_csv(index=False), parquet])
def test_shuffled_rows_with_repeats_give_each_pairs_latest_rating_in_order(save):
    random = np.random.default_rng(0)
    ranges = {"user": (1, 25), "item": (1, 15), "rating": (1, 6)}
    table = pd.DataFrame({name: random.integers(*ends, 300) for name, ends in ranges.items()})
    table["timestamp"] = 10**9 + random.permutation(300)
    pairs = table.sort_values("timestamp").groupby(["user", "item"])
    changed = pairs["rating"].nunique() > 1
    data = read(save(table))
    latest = [((str(user), str(item)), rating) for (user, item), rating in pairs["rating"].last().items()]
    assert [*rated(data).items()] == latest
    assert data.rerated.tolist() == changed.tolist()
    times = pairs["timestamp"].last().where(changed, pairs["timestamp"].first())
    assert data.ratings.timestamp.tolist() == times.tolist()
    assert all(column.flags.writeable for column in vars(data.ratings).values())


def test_rows_out_of_order_only_across_the_edge_of_a_block_are_sorted():
    users = np.roll(np.arange(2 * BLOCK), BLOCK)
    data = assemble(pd.DataFrame({"user_id": users, "movie_id": 1, "rating": users}))
    assert data.ratings.user.tolist() == data.ratings.rating.tolist() == [*range(2 * BLOCK)]


@pytest.mark.parametrize(
    ("line", "added"),
    [
        ("007,2,3", {("007", "2"): 3}),
        (" 7,2\u00a0,3.5\t", {("7", "2"): 3.5}),
        ('"7","2",4', {("7", "2"): 4}),
        ("7,2,0x3", {}),
        ("0xFFFFF,2,3", {("0xFFFFF", "2"): 3}),
        ("2000000000,2,3", {("2000000000", "2"): 3}),
        ("user,item,rating", {}),
        ("", {}),
        (f"7,{'x' * 500},3", {("7", "x" * 500): 3}),
    ],
    ids=["zeros", "padding", "quotes", "hex", "hex id", "large id", "header", "empty", "longer than a block"],
)
def test_one_odd_line_far_down_a_plain_file_is_noticed(line, added):
    plain = {(str(user), "1"): user % 5 + 1 for user in range(1100)}
    lines = [f"{user},{item},{rating}" for (user, item), rating in plain.items()]
    assert rated(read("\n".join(["user,item,rating", *lines[:1050], line, *lines[1050:]]))) == plain | added
