"""Builds the engine once for each corpus, and keeps it in the user's cache folder."""

import gc
import hashlib
import os
import pickle
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy
from filelock import FileLock
from platformdirs import user_cache_path

from engine.knowledge.loader import corpus_folders, load_corpus
from engine.triage import Engine

_KEPT = 8  # engines, for people who switch between corpora


def cache_dir() -> Path:
    folder = user_cache_path("lakshan")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # private, because loading a pickle runs it
    return folder


def load_engine(overlay: Path | None = None) -> Engine:
    """The engine for the bundled corpus, with a clinic's own folder laid over it if given."""
    folders = corpus_folders(overlay)
    path = cache_dir() / f"engine-{_fingerprint([Path(__file__).parent, *folders])}.pickle"
    if engine := _stored(path):
        return engine
    with FileLock(cache_dir() / "engine.lock"):
        return _stored(path) or _build(folders, path)


def _stored(path: Path) -> Engine | None:
    gc.disable()  # collecting while many objects are made would treble the time
    try:
        with path.open("rb") as file:
            engine: Engine = pickle.load(file)
    except (FileNotFoundError, EOFError, pickle.UnpicklingError):
        return None
    finally:
        gc.enable()
    return engine


def _build(folders: Sequence[Path], path: Path) -> Engine:
    corpus = load_corpus(folders)
    print(f"Building the engine from {len(corpus.documents)} documents...", file=sys.stderr)
    engine = Engine(corpus)
    draft = path.with_suffix(".draft")
    draft.write_bytes(pickle.dumps(engine))
    draft.replace(path)
    for old in sorted(path.parent.glob("engine-*.pickle"), key=lambda file: -file.stat().st_mtime)[_KEPT:]:
        old.unlink()
    return engine


def _fingerprint(folders: Sequence[Path]) -> str:
    """Changes with any file of the corpus or of the engine's code."""
    digest = hashlib.sha256(f"{sys.version} {numpy.__version__}".encode())
    for folder in folders:
        for parent, children, names in os.walk(folder, followlinks=True):
            children[:] = sorted(name for name in children if not name.startswith((".", "__pycache__")))
            for name in sorted(names):
                with (
                    suppress(OSError),
                    open(os.path.join(parent, name), "rb") as file,
                ):  # the loader reports it
                    digest.update(os.fsencode(file.name) + file.read())
    return digest.hexdigest()[:24]
