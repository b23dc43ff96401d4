"""The library's messages name Python keywords, as in `votes=3`. A command's must name flags."""

import re
from collections.abc import Callable

_QUOTED = r"""(?<!\w)b?(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")"""
_VALUE = r"""(?:True|False|lstar\.\w+|\d+(?:\.\d+)?|'[\w-]+'|"[\w-]+"|\[[\d, ]+\])"""
# One value, none, or a choice such as `True or False`; then at most some punctuation.
_VALUES = rf"(?:{_VALUE}(?:(?:, {_VALUE})* or {_VALUE})?)?(?=[.,;:)]*(?!\S))"
_SETTING = rf"(?:(?<!\S)|(?<=\s\())(\w+)=({_VALUES})"


def respell(message: str, spelling: Callable[[str, str], str | None], foreign: str = "") -> str:
    """Whatever is in quotes, or occurs in `foreign`, is the user's own text and stays."""

    def rewrite(match: re.Match[str]) -> str:
        keyword, values = match.groups()
        if keyword is None or match[0] in foreign:
            return match[0]
        choices = re.findall(rf"({_VALUE})(, | or |$)", values) or [("", "")]
        spelled = [(spelling(keyword, _as_typed(value)), then) for value, then in choices]
        known = [flag + then for flag, then in spelled if flag]
        return "".join(known) if len(known) == len(choices) else match[0]

    return re.sub(f"{_QUOTED}|{_SETTING}", rewrite, message)


def _as_typed(value: str) -> str:
    kind = value.removeprefix("lstar.")
    return value.strip("'\"") if kind == value else kind.lower()
