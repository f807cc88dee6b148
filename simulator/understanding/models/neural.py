"""The default model: a fine-tuned encoder that tags each token, run by onnxruntime."""

from pathlib import Path

import msgspec
import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from simulator.understanding.models.decoding import Decoder, Labels
from simulator.understanding.models.pieces import segments, windows
from simulator.understanding.tagging import Chunk, Tagging


class NeuralModel:
    def __init__(self, folder: Path) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # A chunk is too small to share out, and the graph was optimised when it was exported.
        options.intra_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(folder / "encoder.onnx", options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._decoder = Decoder(msgspec.json.decode((folder / "labels.json").read_bytes(), type=Labels))

    def tag(self, chunk: Chunk) -> Tagging:
        pieces, outputs = [], []
        for window in windows(self._tokenizer, chunk):
            inputs = {"ids": [[piece.id for piece in window]], "segments": [segments(window)]}
            outputs.append(self._session.run(None, {name: np.array(row, np.int64) for name, row in inputs.items()}))
            pieces += window
        tokens = np.concatenate([output[0][0] for output in outputs])
        return self._decoder.decode(chunk, pieces, tokens, outputs[0][1][0])
