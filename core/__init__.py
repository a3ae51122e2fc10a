"""Parella's logic, usable without the app."""
