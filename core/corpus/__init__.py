"""Parsed text in; normalised tokens and dependencies out."""
