"""Run any Hugging Face text model as int8 ONNX, exported once into the per-user cache.

The export runs in a child process, so the caller never imports torch.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

import numpy as np
import onnxruntime
from filelock import FileLock
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from anonymization.cores import helper_core, staying_off

Task = Literal["embedding", "tagging"]


class ModelUnavailableError(OSError):
    """The model could not be fetched or exported."""


def exported(name: str, task: Task, cache_dir: Path, adapter: Path | None = None) -> Path:
    """Return the folder that holds the exported model, exporting it first if need be.

    An `adapter` holds the fitted changes that make a tagger of an encoder.
    """
    edition = f".{hashlib.sha256(adapter.read_bytes()).hexdigest()[:12]}" if adapter else ""
    folder = cache_dir / "onnx-3" / f"{quote(name, safe='')}.{task}{edition}"
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            # The rename is atomic, so a killed export never passes for a finished one. The child
            # of a killed caller may still be writing, so each caller has its own folder.
            for abandoned in folder.parent.glob(f"{folder.name}*.partial"):
                shutil.rmtree(abandoned, ignore_errors=True)
            unfinished = Path(f"{folder}.{os.getpid()}.partial")
            unfinished.mkdir()
            arguments = [task, name, str(unfinished), str(adapter or "")]
            command = [sys.executable, "-P", "-m", "anonymization.onnx_export", *arguments]
            if subprocess.run(command, stdout=sys.stderr.fileno(), check=False).returncode:
                raise ModelUnavailableError(
                    f"The model {name!r} could not be fetched or exported. "
                    "Check its name and the connection to Hugging Face."
                )
            unfinished.rename(folder)
    return folder


class OnnxModel:
    """An exported model with its tokenizer, which neither pads nor truncates."""

    def __init__(self, name: str, task: Task, cache_dir: Path, adapter: Path | None = None) -> None:
        folder = exported(name, task, cache_dir, adapter)
        self.about: dict[str, Any] = json.loads((folder / "about.json").read_text("utf-8"))
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self._open = partial(_session, folder / "model.onnx", task)
        # Requests and workers run side by side, which beats splitting one text over busy cores.
        self._session = self._open(threads=1)
        self._split_session: onnxruntime.InferenceSession | None = None
        self._helper_core = helper_core()

    def allow_splitting(self) -> None:
        """Load a second copy, which runs one text on two cores."""
        if (os.process_cpu_count() or 1) > 1:
            self._split_session = self._open(threads=2, core=self._helper_core)

    def run(self, tokens: Encoding | Sequence[int]) -> NDArray[np.float32]:
        """The text's vector, or each token's label probabilities."""
        return self.outputs(tokens)[0]

    def outputs(
        self, tokens: Encoding | Sequence[int], *, split: bool = False
    ) -> list[NDArray[np.float32]]:
        """Run one text. Int8 scales are set per call, so batching would change its result."""
        ids = np.array([tokens.ids if isinstance(tokens, Encoding) else tokens], dtype=np.int64)
        session = (split and self._split_session) or self._session
        with staying_off(None if session is self._session else self._helper_core):
            return [output[0] for output in session.run(None, {"input_ids": ids})]


def _session(
    file: Path, task: Task, *, threads: int, core: int | None = None
) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    if core is not None:
        # The runtime counts cores from 1.
        options.add_session_config_entry("session.intra_op_thread_affinities", str(core + 1))
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # An arena spares a long question a sixth of its time, but keeps its peak for good, and a
    # tagger is the larger model.
    options.enable_cpu_mem_arena = task == "embedding"
    return onnxruntime.InferenceSession(
        str(file),
        options,
        providers=["CPUExecutionProvider"],
        # The fused kernel takes four times as long as the two that it replaces.
        disabled_optimizers=["SkipLayerNormFusion"],
    )
