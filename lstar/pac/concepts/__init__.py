"""Learners of concept classes. Each finds a member that agrees with its examples, or says so."""
