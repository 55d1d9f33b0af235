"""The part of the HTML paper in which a reader sets the parents of study A's network."""

import json

from tastenet.features.discretise import LEVELS
from tastenet.study.analyses.chance_table import ChanceTable
from tastenet.study.paper.markup import Markdown, raw

PER_UNIT = 1000  # the page holds chances as whole numbers of tenths of a per cent


def explorer(chances: ChanceTable, enough_rows: int) -> Markdown:
    """Every answer is worked out here, from the table that the paper prints; the script looks them up."""
    low, high = chances.interval
    shares = {"chance": chances.chance, "low": low, "high": high}
    lookup = {
        # As code points, since a tag could end the script element or the fence around it.
        "parents": [[*map(ord, name)] for name in chances.parents],
        "levels": LEVELS,
        "enough": enough_rows,
        "rows": chances.rows.astype(int).ravel().tolist(),
        **{name: (share * PER_UNIT).round().astype(int).ravel().tolist() for name, share in shares.items()},
    }
    script = f'<script type="application/json">{json.dumps(lookup, separators=(",", ":"))}</script>'
    return Markdown(raw("html", f'<form id="explorer" autocomplete="off">\n{script}\n</form>'))
