"""The modules whose constants the methods quote, so that the text cannot drift from the code."""

from tastenet.models import watching
from tastenet.models.taste import habits, named, quality, tables

__all__ = ["habits", "named", "quality", "tables", "watching"]
