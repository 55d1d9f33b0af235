"""One style, and one function a figure."""
