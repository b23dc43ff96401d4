"""`lstar convert`: write a model in other formats."""

from lstar.cli.models import chosen_model
from lstar.cli.options.questions import Convert
from lstar.cli.printing import print_fields, print_json
from lstar.cli.status import Status
from lstar.formats import IMAGES, check_destination, save
from lstar.result import counted, described, facts


def convert(options: Convert) -> Status:
    for path in options.output:
        check_destination(path)
    machine = chosen_model(options)
    machine = machine.minimize() if options.minimize else machine
    for path in options.output:
        around = options.around if path.suffix.lower() in IMAGES else None
        save(machine, path, show_dead=options.show_dead, around=around, plain=options.plain)
    files = [str(path) for path in options.output]
    if options.as_json:
        print_json(facts(machine) | {"files": files})
    else:
        size = f"a {machine.name} with {counted(machine.core.size, 'state')}."
        model = described(machine) if machine.outline else size
        print_fields({"Model": model, "Wrote": ", ".join(files)})
    return Status.DONE
