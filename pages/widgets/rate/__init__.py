"""The rating widget. `widget.py` mounts it, and `browser/` is what runs in the browser."""
