"""Construction grammar learned by frequency or association (Dunn)."""
