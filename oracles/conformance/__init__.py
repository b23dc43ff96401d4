"""Tests of a Mealy hypothesis against a system. Each gives encoded words to run from a reset."""
