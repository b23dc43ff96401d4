"""Conformance tests of a hypothesis. Each gives encoded words to run from a reset."""
