"""The name under which the command imports the cache of a function."""

from oracles.membership.words import cached_function

FunctionOracle = cached_function
