"""Spacing distributions, as in the paper's Figure 2: a telling symptom's gaps are far from chance's."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bot.curation.profile import telling_symptoms
from engine.errors import LakshanError
from engine.knowledge.model import Condition
from engine.method import nnsd
from engine.triage import Engine

_FORMATS = (".png", ".svg", ".pdf")
_EDGES = np.linspace(0, 4, 17)  # in mean gaps
_TELLING = 5
_COMMON = 60  # symptoms with enough mentions to show a shape


def plot_spacings(engine: Engine, condition: Condition, path: Path) -> None:
    """Draws the condition's most telling symptoms, and for contrast the most evenly spread one."""
    if path.suffix.lower() not in _FORMATS:
        raise LakshanError(f"{path}: the plot's name must end in {', '.join(_FORMATS)}")
    dictionary = engine.dictionary
    symptoms = [id_ for id_, _ in telling_symptoms(engine, condition.id)[:_TELLING]]
    common = sorted(dictionary.symptoms, key=lambda id_: -len(dictionary.places[id_]))[:_COMMON]
    contrast = min(common, key=lambda id_: nnsd.clustering(dictionary.gaps(id_)))
    figure = Figure(figsize=(11, 6.5), constrained_layout=True)
    figure.suptitle(f"{condition.name}: gaps between mentions of a symptom, across the corpus")
    figure.supxlabel("Gap, in units of the mean gap (the last bar holds all longer ones)")
    figure.supylabel("Share of gaps")
    panels = list(figure.subplots(2, 3, sharex=True, sharey=True).flat)
    for axes, symptom in zip(panels, symptoms, strict=False):
        _panel(axes, symptom.replace("_", " "), dictionary.gaps(symptom), "tab:blue")
    _panel(panels[-1], f"For contrast: {contrast.replace('_', ' ')}", dictionary.gaps(contrast), "tab:gray")
    for axes in panels[len(symptoms) : -1]:
        axes.set_visible(False)
    panels[-1].legend(frameon=False)
    try:
        figure.savefig(path, dpi=120)
    except OSError as error:
        raise LakshanError(f"{path}: {error.strerror}") from None


def _panel(axes: Axes, title: str, gaps: nnsd.Floats, colour: str) -> None:
    shares = np.histogram(np.minimum(gaps / gaps.mean(), _EDGES[-1]), _EDGES)[0] / gaps.size
    by_chance = -np.diff(np.exp(-_EDGES[:-1]), append=0)  # random places give exponential gaps
    middles = (_EDGES[:-1] + _EDGES[1:]) / 2
    axes.bar(middles, shares, width=0.9 * _EDGES[1], color=colour, label="In the corpus")
    axes.plot(middles, by_chance, color="tab:red", marker=".", label="If placed at random")
    axes.set_title(f"{title}\nρ = {nnsd.rho(gaps):.2f}, mentions: {gaps.size}", fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)
