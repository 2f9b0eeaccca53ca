"""An encoder's files: in a folder, or on the Hugging Face hub."""

from hashlib import file_digest, sha256
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import (
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    try_to_load_from_cache,
)

from glosslink.errors import GlosslinkError

FILES = ("config.json", "tokenizer.json", "model.safetensors")
WAIT_SECONDS = 10


class Pretrained(NamedTuple):
    config: Path
    tokeniser: Path
    weights: Path

    @classmethod
    def find(cls, name: str) -> "Pretrained":
        """`name` is a folder, or the hub's `OWNER/MODEL`, perhaps with `@COMMIT`."""
        folder = Path(name).expanduser()
        if not (folder.is_dir() or folder.is_absolute()):
            return cls(*(_download(name, file) for file in FILES))
        if absent := [file for file in FILES if not (folder / file).is_file()]:
            raise GlosslinkError(f"{name}: the encoder's folder lacks {', '.join(absent)}")
        return cls(*(folder / file for file in FILES))

    def checksum(self) -> str:
        total = sha256()
        for path in self:
            with path.open("rb") as file:
                total.update(file_digest(file, sha256).digest())
        return total.hexdigest()


def _download(name: str, file: str) -> Path:
    repository, _, commit = name.partition("@")
    revision = commit or None
    try:
        if isinstance(kept := try_to_load_from_cache(repository, file, revision=revision), str):
            return Path(kept)
        # The download itself would go on trying for half a minute without a network.
        get_hf_file_metadata(hf_hub_url(repository, file, revision=revision), timeout=WAIT_SECONDS)
        return Path(hf_hub_download(repository, file, revision=revision))
    except Exception as error:  # the hub passes on the errors of its HTTP library
        raise GlosslinkError(
            f"cannot download the encoder {repository} from Hugging Face ({type(error).__name__})\n"
            f"Connect to the network once, or copy its files ({', '.join(FILES)}) into a folder, "
            "and set GLOSSLINK_ENCODER to that"
        ) from error
