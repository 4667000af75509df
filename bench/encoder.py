#!/usr/bin/env python3
"""Time the encoder beside ONNX Runtime with 8-bit weights, on one thread, and print the table of docs/speed.md.

    pip install huggingface_hub numpy onnxruntime
    bench/encoder.py TEXT

Both run all-MiniLM-L6-v2, which is downloaded from Hugging Face, on the same passages of the plain text file TEXT. They
take turns, and each time is the median over the passages. The cosine is to ONNX Runtime's floats, and is the mean over tokens.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download, snapshot_download
from measure import processor

LENGTHS = (32, 256)
PASSAGES, PASSAGE_CHARACTERS = 9, 2000
TOKENS_A_TURN = 2048
PEER = "ONNX Runtime"


def session(name: str) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    path = hf_hub_download("Xenova/all-MiniLM-L6-v2", f"onnx/{name}.onnx")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def run_peer(peer: Any, pieces: list[int], repeat: int) -> dict[str, Any]:
    ids = np.array([pieces], dtype=np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    vectors, start = peer.run(None, inputs)[0][0], time.process_time()
    for _ in range(repeat):
        peer.run(None, inputs)
    return {"seconds": (time.process_time() - start) / repeat, "vectors": vectors}


def run_ours(process: subprocess.Popen[str], text: str, tokens: int, repeat: int) -> Any:
    assert process.stdin and process.stdout
    print(json.dumps({"text": text, "tokens": tokens, "repeat": repeat}), file=process.stdin, flush=True)
    if not (reply := process.stdout.readline()):
        raise SystemExit(process.wait())
    return json.loads(reply)


def cosine(vectors: Any, reference: Any) -> float:
    ours = np.reshape(vectors, reference.shape)
    return float(np.mean((ours * reference).sum(1) / np.linalg.norm(ours, axis=1) / np.linalg.norm(reference, axis=1)))


def compare(ours: dict[str, subprocess.Popen[str]], text: str) -> None:
    peer, floats = session("model_quantized"), session("model")
    print(f"{processor()}; {PEER} {onnxruntime.__version__}\n\n| Tokens | Encoder | CPU ms | Ratio | Cosine |\n|--:|---|--:|--:|--:|")
    for tokens in LENGTHS:
        seconds, cosines, repeat = defaultdict(list), defaultdict(list), TOKENS_A_TURN // tokens
        for i in range(PASSAGES):
            passage = text[i * PASSAGE_CHARACTERS :][:PASSAGE_CHARACTERS]
            replies = {name: run_ours(process, passage, tokens, repeat) for name, process in ours.items()}
            pieces = next(iter(replies.values()))["pieces"]
            replies[PEER], reference = run_peer(peer, pieces, repeat), run_peer(floats, pieces, 1)["vectors"]
            for name, reply in replies.items():
                seconds[name].append(reply["seconds"])
                cosines[name].append(cosine(reply["vectors"], reference))
        for name, times in seconds.items():
            ratio = statistics.median(seconds[PEER]) / statistics.median(times)
            print(f"| {tokens} | {name} | {1000 * statistics.median(times):.2f} | {ratio:.2f} | {statistics.mean(cosines[name]):.4f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("text", type=Path, help=f"at least {PASSAGES * PASSAGE_CHARACTERS} characters of English")
    parser.add_argument("--simd", nargs="+", default=["avx512", "avx-vnni", "avx2"], help="caps for FACTMILL_SIMD; the peer has none")
    args = parser.parse_args()
    folder = snapshot_download("sentence-transformers/all-MiniLM-L6-v2", allow_patterns=["config.json", "tokenizer*", "model.safetensors"])
    with tempfile.TemporaryDirectory() as work:
        program, pipe = Path(work, "encode"), subprocess.PIPE
        subprocess.run(["go", "build", "-o", program, "./encode"], cwd=Path(__file__).parent, check=True)
        ours = {
            cap: subprocess.Popen([program, folder], env={**os.environ, "FACTMILL_SIMD": cap}, stdin=pipe, stdout=pipe, text=True)
            for cap in args.simd
        }
        compare(ours, args.text.read_text(encoding="utf-8"))
        for process in ours.values():
            process.communicate()


if __name__ == "__main__":
    main()
