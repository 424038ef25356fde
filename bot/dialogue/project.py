"""Where Rasa's files are, and the model trained from them."""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from engine.errors import LakshanError

_HERE = Path(__file__).parent
_ROOT = _HERE if (_HERE / "domain.yml").exists() else _HERE.parents[1]  # an installed wheel, or a checkout


@dataclass(frozen=True)
class Project:
    config: Path = _ROOT / "config.yml"
    domain: Path = _ROOT / "domain.yml"
    data: Path = _HERE / "data"
    stories: Path = _HERE / "stories"

    def model(self, cache: Path) -> Path:
        """The trained model. The first caller after any change trains it, and others wait."""
        model = cache / f"rasa-{self._fingerprint()}.tar.gz"
        if not model.exists():
            cache.mkdir(parents=True, exist_ok=True)
            with FileLock(cache / "rasa.lock"):
                if not model.exists():
                    self._train(model)
        return model

    def _fingerprint(self) -> str:
        digest = hashlib.sha256(" ".join(map(version, ("rasa", "scikit-learn", "skops"))).encode())
        for path in (self.config, self.domain, _HERE / "nlu.py", *sorted(self.data.rglob("*.yml"))):
            digest.update(path.read_bytes())
        return digest.hexdigest()[:16]

    def _train(self, model: Path) -> None:
        print("lakshan: training the Rasa model (once; about 10 seconds)", file=sys.stderr)
        # In a process of its own, since training prints freely and never gives its memory back.
        with tempfile.TemporaryDirectory(dir=model.parent) as scratch:
            files = ["--config", str(self.config), "--domain", str(self.domain), "--data", str(self.data)]
            training = subprocess.run(
                [sys.executable, "-m", "bot", "rasa", "train", *files, "--fixed-model-name", "model"],
                cwd=scratch,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                env={**os.environ, "PYTHONUTF8": "1"},
            )
            trained = Path(scratch, "models", "model.tar.gz")
            if not trained.exists():
                cause = training.stdout.strip().rpartition("\n")[2].removeprefix("Error: ")
                raise LakshanError(f"Rasa could not train (`lakshan rasa train` says more): {cause}")
            trained.replace(model)
