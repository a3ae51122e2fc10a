"""Dependency-based composition (Gamallo, Garcia and de-Dios-Flores)."""
