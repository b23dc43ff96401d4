"""`lstar convert`: write a model in other formats."""

from lstar.cli.models import chosen_model
from lstar.cli.options.questions import Convert
from lstar.cli.printing import print_fields, print_json
from lstar.cli.status import Status
from lstar.formats import IMAGES, check_destination, save


def convert(options: Convert) -> Status:
    for path in options.output:
        check_destination(path)
    model = chosen_model(options)
    model = model.minimize() if options.minimize else model
    for path in options.output:
        around = options.around if path.suffix.lower() in IMAGES else None
        save(model, path, show_dead=options.show_dead, around=around, plain=options.plain)
    files = [str(path) for path in options.output]
    if options.as_json:
        print_json(model.facts() | {"files": files})
    else:
        print_fields({"Model": model.describe(briefly=True), "Wrote": ", ".join(files)})
    return Status.DONE
