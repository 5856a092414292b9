"""Which files an encoder is loaded from: a commit on the hub, or a digest of a folder."""

import hashlib
import socket
from pathlib import Path

from wsd.core.errors import InputError

# Not the logs and checkpoints that training leaves beside them.
_READ_BY_TRANSFORMERS = (
    "config.json *token* vocab* merges* *.model model*.safetensors* pytorch_model*".split()
)


def is_folder(name: str) -> bool:
    return Path(name).is_absolute()


def pinned(given: str) -> tuple[str, str]:
    """The name and the present snapshot of `FOLDER`, `NAME` or `NAME@REVISION`."""
    if Path(given).is_dir():
        folder = Path(given).resolve()
        return str(folder), _digest(folder)
    name, _, revision = given.partition("@")
    if Path(name).is_dir() and revision:
        raise InputError(f"The encoder {name} is a folder, and has no revisions. Drop @{revision}.")
    if name.startswith(("/", ".", "~")):
        raise InputError(f"The encoder {given} cannot be loaded: there is no such folder.")
    from transformers.utils import cached_file

    try:
        config = cached_file(name, "config.json", revision=revision or None)
    except (OSError, ValueError) as error:
        raise cannot_load(given, error) from None
    if config is None:
        raise InputError(f"The encoder {given} cannot be loaded: it has no config.json.")
    return name, Path(config).parent.name  # the cache has a folder for each commit


def check_folder(name: str, snapshot: str) -> None:
    """An executor has its own disk, where the driver's folder may be missing or different."""
    where = f"The encoder's folder {name} on {socket.gethostname()}"
    if not Path(name).is_dir():
        raise InputError(
            f"{where} does not exist. The driver and every executor read it themselves. Copy or "
            "mount it at this path on each machine, or train with a model from huggingface.co."
        )
    if snapshot and _digest(Path(name)) != snapshot:
        raise InputError(
            f"{where} holds other files than those that training started with. Put the same "
            "files at this path on each machine, or train again."
        )


def cannot_load(name: str, error: Exception) -> InputError:
    reason = str(error).strip().partition("\n")[0]
    return InputError(
        f"The encoder {name} cannot be loaded. Name a model on huggingface.co, as NAME or "
        f"NAME@REVISION, or a folder that every executor can read. Transformers says: {reason}"
    )


def _digest(folder: Path) -> str:
    paths = {path for pattern in _READ_BY_TRANSFORMERS for path in folder.glob(pattern)}
    digest = hashlib.sha256()
    for path in sorted(paths):
        # Hadoop leaves hidden checksums beside the files that it copies.
        if path.is_file() and not path.name.startswith("."):
            try:
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
            except OSError as error:
                where = f"{path} on {socket.gethostname()}"
                raise InputError(f"The encoder's file {where}: {error.strerror}.") from None
    return digest.hexdigest()[:16]
