"""The parts of the Constructions page."""
