"""Contextual vectors from Hugging Face encoders. The only package that imports torch."""
