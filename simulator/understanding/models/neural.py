"""The default model: a fine-tuned encoder that tags each token, run by onnxruntime."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from multiprocessing import parent_process
from pathlib import Path

import msgspec
import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from simulator.understanding.models.decoding import Decoder, Labels
from simulator.understanding.models.pieces import segments, windows
from simulator.understanding.tagging import Chunk, Tagging

#: A chunk is too small to share among more.
_MOST_THREADS = 2


def _open(path: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # A pool of processes already fills the cores.
    options.intra_op_num_threads = 1 if parent_process() else min(_MOST_THREADS, os.cpu_count() or 1)
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # The graph was optimised when it was exported.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


class NeuralModel:
    def __init__(self, folder: Path) -> None:
        self._session = cache(partial(_open, (folder / "encoder.onnx").absolute()))
        with ThreadPoolExecutor(1) as pool:
            opening = pool.submit(self._session)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        opening.result()
        if hasattr(os, "register_at_fork"):
            # A forked child has none of a session's threads, and would wait for them for ever as it exits.
            os.register_at_fork(before=self._session.cache_clear)
        self._decoder = Decoder(msgspec.json.decode((folder / "labels.json").read_bytes(), type=Labels))

    def tag(self, chunk: Chunk) -> Tagging:
        pieces, outputs = [], []
        for window in windows(self._tokenizer, chunk):
            inputs = {"ids": [[piece.id for piece in window]], "segments": [segments(window)]}
            outputs.append(self._session().run(None, {name: np.array(row, np.int64) for name, row in inputs.items()}))
            pieces += window
        tokens = np.concatenate([output[0][0] for output in outputs])
        return self._decoder.decode(chunk, pieces, tokens, outputs[0][1][0])
