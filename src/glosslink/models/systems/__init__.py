"""The configurations that `--config` takes by name: one TOML file each."""

from pathlib import Path

SYSTEMS = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}
