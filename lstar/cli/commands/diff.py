"""`lstar diff`: the shortest words on which two models, or two DTDs, differ."""

from lstar.cli.models import compared_models
from lstar.cli.options.questions import Diff
from lstar.cli.printing import print_json, print_report
from lstar.cli.status import Status
from lstar.cli.words import listed, plain_word
from lstar.core.alphabet import brief
from lstar.core.values import to_plain
from lstar.errors import InputError
from lstar.formats import IMAGES, check_destination
from lstar.formats.files import write_atomically
from lstar.models.finite import Automaton, Dfa
from lstar.models.finite.differences import difference_view
from lstar.render.labels import SetLabels
from lstar.render.layout import draw


def diff(options: Diff) -> Status:
    if any(path.suffix.lower() == ".dtd" for path in options.models or ()):
        return _diff_dtds(options)
    if options.shared_names:
        raise InputError("--shared-names goes with two DTDs")
    for path in options.output or ():
        check_destination(path, IMAGES)
    (first_name, first), (second_name, second) = compared_models(options)
    found = first.differences(second, options.count)
    unshared = sorted(set(first.alphabet) ^ set(second.alphabet), key=repr)
    fields = {"A": first_name, "B": second_name}
    if not found:
        fields["Result"] = f"they are equivalent over {SetLabels(first.alphabet).whole()}"
    elif isinstance(first, Dfa):
        fields["Only A"] = listed([word for word, in_a, _ in found if in_a])
        fields["Only B"] = listed([word for word, _, in_b in found if in_b])
    else:
        for number, (word, one, other) in enumerate(found, 1):
            fields[f"Word {number}"] = f"{word!r} gives {one!r} in A, and {other!r} in B"
    if unshared:
        fields["Note"] = f"only one alphabet has {brief(unshared)}; the other model rejects them."
    pairs = [{"word": plain_word(w), "a": to_plain(a), "b": to_plain(b)} for w, a, b in found]
    names = {"a": first_name, "b": second_name, "unshared_symbols": plain_word(unshared)}
    print_report(options.as_json, names | {"equivalent": not found, "differences": pairs}, fields)
    for path in options.output or ():
        if not (isinstance(first, Automaton) and isinstance(second, Automaton)):
            raise InputError("only the differences of finite automata can be drawn")
        write_atomically(path, draw(path.suffix[1:].lower(), difference_view(first, second)))
    return Status.NO if found else Status.DONE


def _diff_dtds(options: Diff) -> Status:
    from lstar.cli.commands.schema import comparison_facts, print_comparison
    from lstar.schema import compare

    paths = options.models or []
    if [path.suffix.lower() for path in paths] != [".dtd"] * 2 or options.regex or options.output:
        raise InputError("a DTD is compared with one other DTD, without --regex or --output")
    compared = compare(paths[0], paths[1], shared_names=options.shared_names)
    equal = all(each.verdict == "equal" for each in compared.values())
    if options.as_json:
        elements = comparison_facts(compared)
        print_json(
            {"a": str(paths[0]), "b": str(paths[1]), "equivalent": equal, "elements": elements}
        )
    else:
        print_comparison(compared)
    return Status.DONE if equal else Status.NO
