"""Inert stand-ins for packages that Rasa imports and we never call.

The largest is TensorFlow: 2 GB, with no build of Rasa's pin for Python 3.12. Its stand-in is used only when
it is absent.
"""

from __future__ import annotations

import gc
import sys
import warnings
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from engine.errors import LakshanError

TENSORFLOW = ("tensorflow", "keras")


class _Inert(type):
    """Makes classes that can be subclassed, called, used as decorators and asked for any attribute."""

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("__") or cls.__module__ != __name__:
            raise AttributeError(name)
        return _Inert(name, (), {})

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        return cls


class _StandIn(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "is_tensor":  # matplotlib would take every array for a tensor
            raise AttributeError(name)
        return _Inert(name, (), {})


class StandInFinder(MetaPathFinder, Loader):
    def __init__(self, packages: Collection[str]) -> None:
        self._packages = packages

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package = fullname.partition(".")[0]
        # A module that a real TensorFlow lacks must stay missing: only our own packages have an empty path.
        if package in self._packages and not path:
            return ModuleSpec(fullname, self, is_package=True)
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _StandIn(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


@contextmanager
def lean_imports(unused: Collection[str]) -> Iterator[None]:
    """Rasa's modules imported in this block get stand-ins for the `unused` packages. Nothing else does."""
    finder = StandInFinder(unused)
    sys.meta_path.insert(0, finder)
    gc.disable()  # importing makes many objects, and almost no garbage
    try:
        # Recorded, because one of Rasa's imports switches deprecation warnings back on.
        with warnings.catch_warnings(record=True):
            yield
    finally:
        gc.enable()
        sys.meta_path.remove(finder)
        for name, module in list(sys.modules.items()):
            if isinstance(module, _StandIn) and name.partition(".")[0] in unused:
                del sys.modules[name]


def refuse_if_needed(components: Iterable[Any]) -> None:
    """Stop with one line, rather than train a component on the stand-in."""
    import tensorflow
    from rasa.core.policies.ted_policy import TEDPolicy
    from rasa.nlu.classifiers.diet_classifier import DIETClassifier

    if not isinstance(tensorflow, _StandIn):
        return
    for component in components:
        if issubclass(component, (DIETClassifier, TEDPolicy)):
            raise LakshanError(
                f"{component.__name__} in Rasa's config needs TensorFlow: "
                "on Python 3.10, run `pip install tensorflow==2.12.0`"
            )
