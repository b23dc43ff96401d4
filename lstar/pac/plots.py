"""Pictures of experiments and of shattering. They need Matplotlib."""

import io
import math
import os
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lstar.core.extras import optional
from lstar.errors import InputError
from lstar.formats import IMAGES, check_destination
from lstar.formats.files import write_atomically
from lstar.pac.concepts.base import ConceptLearner, Table, as_table
from lstar.pac.experiments import Experiment
from lstar.pac.shattering import shatters

_BLUE, _RED, _GREY, _SHADE = "#1565d8", "#c62f3e", "#566174", "#cfe2ff"
_MAX_DRAWN_POINTS = 6  # each of their 2**n labellings gets a panel


def check_plot(path: str | os.PathLike[str]) -> None:
    """Fail before a long experiment, not after it."""
    check_destination(Path(path), IMAGES)
    optional("matplotlib.figure", "plot")


def _figure(width: float, height: float) -> Any:
    return optional("matplotlib.figure", "plot").Figure((width, height), layout="constrained")


def _save(figure: Any, path: str | os.PathLike[str]) -> None:
    check_plot(path)
    figure.savefig(image := io.BytesIO(), format=Path(path).suffix[1:].lower(), dpi=110)
    write_atomically(Path(path), image.getvalue())


def plot_experiment(experiment: Experiment, path: str | os.PathLike[str]) -> None:
    """The error against the sample size, with the bound; and the failure rate against δ."""
    rows = experiment.rows()
    column = {name: [row[name] for row in rows] for name in rows[0]}
    sizes, epsilon, delta = column["examples"], experiment.epsilon, experiment.delta
    figure = _figure(10, 4)
    errors, failures = figure.subplots(1, 2, sharex=True)
    if column["bound"][-1] is not None:
        errors.plot(sizes, column["bound"], color=_RED, label="guaranteed")
        failures.axvline(sizes[-1], color=_GREY, linestyle=":", label="sample size for ε and δ")
    errors.plot(sizes, column["high_error"], "o-", color=_BLUE, label=f"{1 - delta:g} quantile")
    errors.plot(sizes, column["median_error"], ".--", color=_BLUE, label="median")
    errors.axhline(epsilon, color=_GREY, linestyle=":", label=f"ε = {epsilon:g}")
    failures.plot(sizes, column["failure_rate"], "o-", color=_BLUE, label="observed")
    failures.axhline(delta, color=_RED, label=f"δ = {delta:g}")
    for axes, name in ((errors, "error"), (failures, "share of runs with error above ε")):
        axes.set(xscale="log", xlabel="examples", ylabel=name, ylim=(-0.03, 1.03))
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False)
    runs = len(experiment.trials[0].errors)
    figure.suptitle(f"{experiment.title}: {runs:,} runs at each size", parse_math=False)
    _save(figure, path)


def plot_labellings(
    learner: ConceptLearner, points: ArrayLike, path: str | os.PathLike[str]
) -> None:
    """Every labelling of points on a line or in the plane, with a shape that realises it."""
    table = as_table(points, float)
    if table.shape[1] > 2 or len(table) > _MAX_DRAWN_POINTS:
        raise InputError(f"a picture takes at most {_MAX_DRAWN_POINTS} points in 1 or 2 dimensions")
    found = shatters(learner, table, exhaustive=True).hypotheses
    labellings = list(product((False, True), repeat=len(table)))
    columns = 4 if len(table) <= 3 else 8
    rows = math.ceil(len(labellings) / columns)
    figure = _figure(1.4 * columns, 1.4 * rows + 0.4)
    plane = np.pad(table, [(0, 0), (0, 2 - table.shape[1])])
    middle, reach = (plane.max(axis=0) + plane.min(axis=0)) / 2, 0.75 * np.ptp(plane, axis=0).max()
    steps = np.linspace(-1, 1, 301) * (reach or 1)
    grid = np.stack(np.meshgrid(middle[0] + steps, middle[1] + steps), axis=-1)
    for index, labelling in enumerate(labellings, 1):
        axes = figure.add_subplot(rows, columns, index, xticks=[], yticks=[], aspect="equal")
        axes.set(xlim=middle[0] + steps[[0, -1]], ylim=middle[1] + steps[[0, -1]])
        if labelling in found:
            _shade(axes, found[labelling], grid, plane[list(labelling)])
        else:
            axes.set_facecolor("#ffe4e1")
            axes.text(
                0.5,
                0.02,
                "impossible",
                color=_RED,
                ha="center",
                va="bottom",
                transform=axes.transAxes,
            )
        colours = [_BLUE if label else "white" for label in labelling]
        axes.scatter(*plane.T, c=colours, edgecolors=_GREY, zorder=3)
    figure.suptitle(f"{learner!r}: {len(found)} of {len(labellings)} labellings", parse_math=False)
    _save(figure, path)


def _shade(axes: Any, fitted: ConceptLearner, grid: Table, positive: Table) -> None:
    inside = fitted.predict(grid.reshape(-1, 2)[:, : fitted.n_features_in_]).reshape(grid.shape[:2])
    if inside.mean() > 0.01:
        axes.contourf(grid[..., 0], grid[..., 1], inside.astype(float), [0.5, 2], colors=_SHADE)
    else:  # a tightest shape may be a point or a segment, which no grid shows
        axes.plot(*positive.T, "o-", color=_SHADE, linewidth=13, markersize=13)
