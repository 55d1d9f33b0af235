"""The part of the HTML paper in which a reader sets a network's nodes."""

import json

from tastenet.store import Result
from tastenet.study.names import name_of
from tastenet.study.paper.markup import Markdown


def widget(name: str, reading: Result, own_names: bool) -> Markdown:
    """Raw HTML, which the PDF drops. With `own_names`, the nodes' names are ours and are spelt out."""
    lookup = json.loads(reading.texts["lookup.json"])
    for table in (lookup, lookup.get("hidden", {"nodes": []})):
        for node in table["nodes"]:
            node["label"] = name_of(node["name"]) if own_names else node["name"]
            # A tag could end the script element, or the fence around it.
            node["name"], node["label"] = ([*map(ord, node[key])] for key in ("name", "label"))
    data = json.dumps(lookup, separators=(",", ":"))
    return Markdown(
        f'\n```{{=html}}\n<form class="explorer" id="explorer-{name}">\n'
        f'<script type="application/json">{data}</script>\n</form>\n```\n'
    )
