"""The one form in which a step hands over its work: a folder that appears whole or not at all.

Code hands over a dataclass that derives from `Stored`. `Result` is what that becomes on disk.
"""

from tastenet.store.files import copy_whole, staged, write_text
from tastenet.store.result import FORMAT_VERSION, MANIFEST, Result, to_json
from tastenet.store.typed import File, Flat, Stored, as_result

__all__ = [
    "FORMAT_VERSION",
    "MANIFEST",
    "File",
    "Flat",
    "Result",
    "Stored",
    "as_result",
    "copy_whole",
    "staged",
    "to_json",
    "write_text",
]
