"""Labelled words for a command that has an alphabet already."""

from pathlib import Path

from lstar.cli.words import parse_word
from lstar.core.alphabet import Alphabet
from lstar.errors import InputError
from lstar.models.finite import Dfa
from lstar.passive import Sample, read_sample


def sample_over(alphabet: Alphabet | None, path: Path, label: str | None = None) -> Sample:
    """Words are read as they are on the command line, so that `0` finds the symbol 0."""
    sample = read_sample(path, kind=Dfa, label=label, symbol_data="keep")
    if alphabet is None:
        alphabet = Alphabet(
            "".join(dict.fromkeys(c for word, _ in sample for s in word for c in str(s))) or " "
        )
    named = {str(symbol): symbol for symbol in alphabet}
    pairs = []
    for index, (word, truth) in enumerate(sample):
        try:
            if isinstance(word, str):
                pairs.append((parse_word(word, alphabet, "the word"), truth))
            else:
                symbols = [s if s in alphabet else named.get(str(s), s) for s in word]
                pairs.append((alphabet.decode(alphabet.encode(symbols)), truth))
        except InputError as error:
            raise InputError(f"{sample.where(index)}{error}") from None
    return Sample(pairs, Dfa, alphabet, places=sample.places)
