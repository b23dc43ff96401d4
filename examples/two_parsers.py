"""Where do two real parsers disagree? float() and Decimal() seem to take the same text.

From the command line, and then against a specification:

    lstar learn --parser builtins:float --alphabet '0-9._+ -' -o float.json
    lstar learn --parser decimal:Decimal --rejects InvalidOperation \\
        --alphabet '0-9._+ -' -o decimal.json
    lstar diff float.json decimal.json -o difference.svg
    lstar diff float.json --regex '[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)'
"""

from decimal import Decimal, InvalidOperation

import lstar
import oracles

ALPHABET = "0123456789._+- "
is_float, is_decimal = oracles.parses(float), oracles.parses(Decimal, InvalidOperation)
floats = lstar.learn(oracles.BlackBoxTeacher(is_float, ALPHABET)).automaton
decimals = lstar.learn(oracles.BlackBoxTeacher(is_decimal, ALPHABET)).automaton

print("float:  ", repr(lstar.to_regex(floats)))
for word, by_float, by_decimal in floats.differences(decimals):
    assert (is_float(word), is_decimal(word)) == (by_float, by_decimal)  # the parsers confirm it
    print(f"{word!r} is accepted only by {'float' if by_float else 'Decimal'}")

specification = lstar.from_regex(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)", ALPHABET)
print("float accepts, beyond the usual pattern:", repr(next((floats - specification).words())))
