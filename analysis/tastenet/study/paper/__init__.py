"""Fills the manuscript with results and renders it."""
