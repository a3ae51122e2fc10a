"""Models against ratings: the model interface, comparison and reports."""
