"""The theory of probably approximately correct learning."""

from lstar.pac.schedules import angluin_samples, tight_samples

__all__ = ["angluin_samples", "tight_samples"]
