"""Sentence pairs and their ratings: records, file reading and the catalogue."""
