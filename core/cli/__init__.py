"""The `parella` command."""
