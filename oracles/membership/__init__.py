"""Membership queries travel: cache in memory → cache file → votes and budget → target."""
