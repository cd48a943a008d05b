"""Finds the embedded model's files: downloaded and converted once for each user."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock
from huggingface_hub import hf_hub_download
from huggingface_hub.utils.tqdm import tqdm

from maskproxy.quarantine.embedded.convert import SOURCE_FILES, convert
from maskproxy.quarantine.embedded.t5 import T5
from maskproxy.quarantine.errors import ModelError
from maskproxy.quarantine.query import ErrorCode

REPOSITORY = "google/flan-t5-base"
REVISION = "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2"
FORMAT_VERSION = 1

type Report = Callable[[str], None]


def load_model(model_dir: Path | None, report: Report) -> T5:
    """Load the model from `model_dir`, an original folder or a converted one, or by download."""
    if model_dir is None:
        return _load_cached(f"flan-t5-base-{REVISION[:12]}", lambda: _download(report), report)
    source = model_dir.expanduser().absolute()
    if (source / "model.bin").is_file():
        return _open(source)
    if missing := [name for name in SOURCE_FILES if not (source / name).is_file()]:
        raise _failure(f"--model-dir {source} lacks {', '.join(missing)}, from {REPOSITORY}")
    stats = [(source / name).stat() for name in SOURCE_FILES]
    identity = ascii([str(source), *((stat.st_size, stat.st_mtime_ns) for stat in stats)])
    name = f"folder-{hashlib.sha256(identity.encode()).hexdigest()[:12]}"
    return _load_cached(name, lambda: source, report)


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "maskproxy"


def _load_cached(name: str, fetch: Callable[[], Path], report: Report) -> T5:
    folder = cache_folder() / f"{name}-v{FORMAT_VERSION}"
    try:
        if not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{folder}.lock"):
                if not folder.exists():  # Another proxy may have made it while this one waited.
                    _convert_whole(fetch(), folder, report)
    except OSError as error:
        raise _failure(f"can't write {folder}: {error.strerror}") from None
    try:
        return _open(folder)
    except ModelError:
        shutil.rmtree(folder, ignore_errors=True)  # Damaged, so the next try makes it again.
        raise


def _convert_whole(source: Path, folder: Path, report: Report) -> None:
    """The folder appears complete or not at all, wherever the process is killed."""
    report(f"Converting the Q-Model into {folder}. This happens once.")
    draft = folder.with_name(f"{folder.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        convert(source, draft)
    except Exception as error:  # noqa: BLE001 - tokenizers raises a bare Exception
        shutil.rmtree(draft)
        raise _failure(f"the files in {source} can't be converted: {error!r}") from None
    draft.rename(folder)


class _Progress(tqdm):
    """The hub's bar, which a log gets too, if less often than a terminal."""

    def __init__(self, **options: Any) -> None:
        pace = {"disable": False, "mininterval": 0.2 if sys.stderr.isatty() else 5}
        super().__init__(**options | pace)  # type: ignore[no-untyped-call]


def _download(report: Report) -> Path:
    report(f"Fetching the Q-Model, {REPOSITORY} (990 MB). Masking doesn't wait for it.")
    try:
        paths = [
            hf_hub_download(REPOSITORY, name, revision=REVISION, tqdm_class=_Progress)
            for name in SOURCE_FILES
        ]
    except Exception as error:  # noqa: BLE001 - the hub raises its own and its transports' errors
        cause = f"{type(error).__name__}: {str(error).partition('\n')[0]}"
        advice = "With no network, use --model-dir or --model"
        raise _failure(f"the download of {REPOSITORY} failed ({cause}). {advice}") from None
    return Path(paths[0]).parent


def _open(folder: Path) -> T5:
    try:
        return T5(folder)
    except Exception as error:  # noqa: BLE001 - tokenizers raises a bare Exception
        raise _failure(f"the model in {folder} can't be loaded: {error}") from None


def _failure(reason: str) -> ModelError:
    return ModelError(ErrorCode.MODEL_FAILED, reason)
