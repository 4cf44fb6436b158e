"""Where models are kept: downloads in the Hugging Face cache, and their converted graphs beside it."""

import errno
import shutil
import sys
import threading
from pathlib import Path

from oracle.core.errors import ConfigError, OutageError
from oracle.files import explained_write_errors
from oracle.judges.local.catalog import Model

GRAPH_FORMAT = 1
"""Part of the folder's name, so that a release that builds other graphs never opens these."""

# One download or conversion at a time keeps the progress bars apart and the memory low.
_fetching = threading.Lock()


def is_downloaded(model: Model) -> bool:
    """Whether the model can be loaded with no network."""
    return all(_cached(model, name) for name in model.files)


def model_files(model: Model, *, offline: bool) -> tuple[Path, Path]:
    """The tokenizer and the graph, downloaded and converted if need be."""
    with _fetching:
        if not is_downloaded(model):
            _announce(model, offline)
        files = {name: _cached(model, name) or _download(model, name) for name in model.files}
        graph = files.get("onnx/model.onnx") or _converted(model, files)
    return files["tokenizer.json"], graph


def damaged(model: Model) -> ConfigError:
    download = _hub_cache() / f"models--{model.repository.replace('/', '--')}"
    folders = f"{download}" if model.family == "onnx" else f"{download} and {_graph_folder(model)}"
    return ConfigError(f"The files of the local model {model.name} are damaged. Delete {folders}, and retry.")


def _hub_cache() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE)


def _graph_folder(model: Model) -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE, "verifyme", f"{model.name}-{model.revision[:12]}-v{GRAPH_FORMAT}")


def _cached(model: Model, name: str) -> Path | None:
    # The cache's documented layout; asking the client would cost half a second of imports.
    folder = _hub_cache() / f"models--{model.repository.replace('/', '--')}" / "snapshots" / model.revision
    return folder / name if (folder / name).is_file() else None


def _announce(model: Model, offline: bool) -> None:
    if offline:
        raise ConfigError(
            f"The local model {model.name} ({model.megabytes} MB) is not downloaded yet. "
            "Run once without --offline."
        )
    print(f"Downloading {model.repository} ({model.megabytes} MB), once, to {_hub_cache()}", file=sys.stderr)


def _download(model: Model, name: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(model.repository, name, revision=model.revision, cache_dir=_hub_cache()))
    except Exception as error:  # The client has several transports, and their errors share no base.
        code = error.errno if isinstance(error, OSError) else None
        if code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) or "No space left" in str(error):
            raise OutageError(
                f"The disk is full: {model.name} needs {model.megabytes} MB in {_hub_cache()}. "
                "Free some space, or set HF_HOME to a folder on another disk."
            ) from None
        if code in (errno.EACCES, errno.EROFS, errno.ENOTDIR):
            raise ConfigError(
                f"Cannot write to {_hub_cache()}. Set HF_HOME to a folder that you may write to."
            ) from None
        raise OutageError(
            f"Cannot download {model.repository} from Hugging Face ({type(error).__name__}). "
            "Check the network, HF_ENDPOINT and HF_HUB_OFFLINE, and try again."
        ) from None


def _converted(model: Model, files: dict[str, Path]) -> Path:
    """Build the graph in a draft folder and rename that, so the real one is whole or absent."""
    folder = _graph_folder(model)
    if not folder.is_dir():
        from filelock import FileLock

        with explained_write_errors(folder):
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{folder}.lock"):
                if not folder.is_dir():
                    _convert(model, files, folder)
    return folder / "model.onnx"


def _convert(model: Model, files: dict[str, Path], folder: Path) -> None:
    import json

    from safetensors import SafetensorError

    from oracle.judges.local.graphs import write_graph

    print(f"Preparing {model.name} for this machine, once", file=sys.stderr)
    draft = folder.with_name(f"{folder.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        write_graph(model.family, files["config.json"], files["model.safetensors"], draft)
        draft.rename(folder)
    except (SafetensorError, json.JSONDecodeError):
        raise damaged(model) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
