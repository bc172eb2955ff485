"""Times Salient beside ONNX Runtime, OpenVINO, PyTorch, transformers, KeyBERT and YAKE. peers.sh runs this.

Every neural system runs the architecture of all-MiniLM-L6-v2 on all cores. The two sides of a row take turns, and
each keeps its best round. Run it when nothing else runs.
"""

import argparse
import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import nncf
import numpy as np
import onnxruntime
import openvino
import torch
import transformers
import yake
from huggingface_hub import hf_hub_download
from keybert import KeyBERT
from onnx import TensorProto
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from tokenizers import Tokenizer

ROOT = Path(__file__).resolve().parent.parent
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
CORES = len(os.sched_getaffinity(0))
TRAINING_ROWS = 400  # pieces in one of Salient's training batches
BATCH_ROWS = (128, 256, 1024)  # that a peer may choose from
TERMS = 20  # that KeyBERT and YAKE are asked for; a ScienceIE paragraph has about as many phrases

Timer = Callable[[], float]
Ranking = list[tuple[str, float]]


def lines(path: Path) -> Iterator[str]:
    with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as f:
        yield from (line.rstrip("\n") for line in f)


def timed(work: Callable[[], object]) -> Timer:
    def timer() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return timer


def fastest(timers: Iterator[Timer]) -> Timer:
    return min(timers, key=lambda timer: min(timer(), timer()))


def load_tokenizer() -> Any:
    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def batches(ids: list[list[int]], rows: int) -> Iterator[Any]:
    """Sorts by length, and pads each batch of about that many pieces."""
    ids = sorted(ids, key=len, reverse=True)
    while ids:
        n = max(1, round(rows / len(ids[0])))
        yield np.array([row + [0] * (len(ids[0]) - len(row)) for row in ids[:n]], dtype=np.int64)
        ids = ids[n:]


def inputs(ids: Any) -> dict[str, Any]:
    return {"input_ids": ids, "attention_mask": (ids != 0).astype(np.int64), "token_type_ids": np.zeros_like(ids)}


class Salient:
    def __init__(self, folder: Path) -> None:
        subprocess.run(["go", "build", "-o", folder, "./cmd/salient", "./tools/timing"], cwd=ROOT, check=True)
        self.program = folder / "salient"
        command = [folder / "timing"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def timer(self, work: str, texts: list[str]) -> Timer:
        def ask() -> float:
            assert self.process.stdin and self.process.stdout
            print(json.dumps({"work": work, "texts": texts}), file=self.process.stdin, flush=True)
            return float(self.process.stdout.readline())

        return ask


class Onnx:
    """The encoder after ONNX Runtime's transformer optimiser and its dynamic int8 quantisation."""

    def __init__(self, folder: Path) -> None:
        fused, quantized = folder / "fused.onnx", folder / "int8.onnx"
        source = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
        model = optimize_model(source, "bert", num_heads=12, hidden_size=384)
        print(
            "ONNX Runtime fused", {k: n for k, n in model.get_fused_operator_statistics().items() if n}, file=sys.stderr
        )
        model.save_model_to_file(str(fused))
        extra = {"DefaultTensorType": TensorProto.FLOAT}
        quantize_dynamic(fused, quantized, weight_type=QuantType.QInt8, extra_options=extra)
        self.sessions = {}
        for threads in {1, CORES}:
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = threads
            self.sessions[threads] = onnxruntime.InferenceSession(quantized, options)
        self.tokenizer = load_tokenizer()

    def run(self, threads: int, ids: Any) -> None:
        self.sessions[threads].run(None, inputs(ids))

    def one_by_one(self, texts: list[str]) -> Timer:
        """Uses one thread or all, whichever is faster."""

        def work(threads: int) -> None:
            for text in texts:
                self.run(threads, np.array([self.tokenizer.encode(text).ids], dtype=np.int64))

        return fastest(timed(partial(work, threads)) for threads in self.sessions)

    def batched(self, texts: list[str]) -> Timer:
        """Uses the fastest size of batch, and gives a batch either one core or all."""

        def work(threads: int, rows: int) -> None:
            ids = [e.ids for e in self.tokenizer.encode_batch_fast(texts)]
            with ThreadPoolExecutor(CORES // threads) as pool:
                list(pool.map(partial(self.run, threads), batches(ids, rows)))

        return fastest(timed(partial(work, threads, rows)) for threads in self.sessions for rows in BATCH_ROWS)


class OpenVino:
    """The encoder after NNCF's int8 quantisation for transformers, with the hints for latency and for throughput."""

    def __init__(self, samples: list[str]) -> None:
        self.tokenizer = load_tokenizer()
        core = openvino.Core()
        model = core.read_model(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"))
        data = nncf.Dataset([inputs(self.encode(text)) for text in samples])
        model = nncf.quantize(model, data, model_type=nncf.ModelType.TRANSFORMER, subset_size=len(samples))
        # What stays in floats may be bf16, which is the default where the processor has it, or f32.
        precisions = {"f32", core.get_property("CPU", "INFERENCE_PRECISION_HINT").get_type_name()}
        self.models = [
            core.compile_model(model, "CPU", {"PERFORMANCE_HINT": hint, "INFERENCE_PRECISION_HINT": precision})
            for hint in ("LATENCY", "THROUGHPUT")
            for precision in precisions
        ]

    def encode(self, text: str) -> Any:
        return np.array([self.tokenizer.encode(text).ids], dtype=np.int64)

    def one_by_one(self, texts: list[str]) -> Timer:
        def work(request: Any) -> None:
            for text in texts:
                request.infer(inputs(self.encode(text)), share_inputs=True, share_outputs=True)

        return fastest(timed(partial(work, model.create_infer_request())) for model in self.models)

    def batched(self, texts: list[str]) -> Timer:
        def work(queue: Any, rows: int) -> None:
            for ids in batches([e.ids for e in self.tokenizer.encode_batch_fast(texts)], rows):
                queue.start_async(inputs(ids))
            queue.wait_all()

        queues = [openvino.AsyncInferQueue(model) for model in self.models]
        return fastest(timed(partial(work, queue, rows)) for queue in queues for rows in BATCH_ROWS)


def pytorch_epoch(texts: list[str], bf16: bool) -> Timer:
    """Does what Salient's fine-tuning does: frozen embeddings, dropout, clipping and AdamW."""
    loader: Any = transformers.AutoModelForTokenClassification
    model = loader.from_pretrained(ENCODER, num_labels=1).train()
    params = [p for name, p in model.named_parameters() if p.requires_grad_("_embeddings." not in name).requires_grad]
    optimizer = torch.optim.AdamW(params, lr=1e-4, fused=True)
    epoch = [torch.from_numpy(b) for b in batches([e.ids for e in load_tokenizer().encode_batch(texts)], TRAINING_ROWS)]

    def work() -> None:
        for ids in epoch:
            with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
                logits = model(ids, attention_mask=ids != 0).logits[..., 0].float()
            optimizer.zero_grad()
            torch.autograd.backward(torch.nn.functional.binary_cross_entropy_with_logits(logits, (ids % 2).float()))
            torch.nn.utils.clip_grad_norm_(params, 1.0)
            optimizer.step()

    return timed(work)


def process(*command: str | Path) -> Timer:
    return timed(lambda: subprocess.run(command, check=True, capture_output=True))


def compare(what: str, peer: str, count: int, rounds: int, ours: Timer, theirs: Timer) -> None:
    best = [float("inf")] * 2
    for _ in range(rounds):
        for side, timer in enumerate((ours, theirs)):
            time.sleep(0.3)  # lets the other side's threads stop spinning
            best[side] = min(best[side], timer())
    a, b = (f"{1000 * seconds / count:,.2f} ms" for seconds in best)
    print(f"| {what} | {peer} | {a} | {b} | {best[1] / best[0]:.2f}x |", flush=True)


def mentions(text: str, terms: list[str]) -> str:
    """Marks every mention of the terms in brat's format, since the peers give no positions."""
    patterns = (r"\b" + r"[^\w\n]+".join(map(re.escape, term.split())) + r"\b" for term in terms)
    spans = {m.span() for pattern in patterns for m in re.finditer(pattern, text, re.IGNORECASE)}
    return "".join(f"T{i + 1}\tProcess {a} {b}\t{text[a:b]}\n" for i, (a, b) in enumerate(spans))


def identify_f1(salient: Salient, gold: Path, extract: Callable[[str], Ranking] | None) -> str:
    """Scores a peer, or else Salient."""
    with tempfile.TemporaryDirectory() as folder:
        source = ["--model", "small"]
        if extract:
            source = ["--pred", folder]
            for path in gold.glob("*.txt"):
                text = path.read_bytes().decode()
                Path(folder, path.stem + ".ann").write_text(mentions(text, [term for term, _ in extract(text)]))
        report = subprocess.check_output(
            [salient.program, "eval", "keyphrases", "--gold", gold, *source, "--to", "json"]
        )
    return f"{json.loads(report)['identify']['f1']:.3f}"


def keyword_scores(salient: Salient, gold: Path, extract: Callable[[list[str]], list[Ranking]]) -> str:
    """Scores a peer's keywords by Salient's scorer: F1 at 5 and at 10."""
    records = [json.loads(line) for line in lines(gold)]
    texts = [r["text"] if r["text"].startswith(r["title"]) else f"{r['title']}\n\n{r['text']}" for r in records]
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as predicted:
        for record, ranking in zip(records, extract(texts), strict=True):
            result = {"id": record["id"], "text": record["text"], "keywords": [term for term, _ in ranking]}
            print(json.dumps(result), file=predicted, flush=True)
        command: list[str | Path] = [salient.program, "eval", "keywords", "--gold", gold, "--pred", predicted.name]
        report = json.loads(subprocess.check_output([*command, "--to", "json"]))
    return f"{report['f1_at_5']:.3f}, {report['f1_at_10']:.3f}"


def print_keyword_scores(salient: Salient, data: Path) -> None:
    """Each peer has its default settings. KeyBERT's encoder reads only the start of a text, so it gets no more."""
    by_yake, keybert = yake.KeywordExtractor(n=3, top=10), KeyBERT(ENCODER)
    peers: list[Callable[[list[str]], list[Ranking]]] = [
        lambda texts: [by_yake.extract_keywords(text) for text in texts],
        lambda texts: keybert.extract_keywords([t[:1500] for t in texts], top_n=10),
    ]
    print("\n| F1 at 5 and 10 | YAKE | KeyBERT |\n| --- | --- | --- |")
    for name in ("authors", "nus", "semeval2010", "inspec", "duc2001"):
        gold = data / f"keywords/test/{name}.jsonl.gz"
        print(f"| {name} | {' | '.join(keyword_scores(salient, gold, peer) for peer in peers)} |", flush=True)


def peak_megabytes(*command: str | Path) -> str:
    """Asks a fresh, small Python, because a child's peak starts at the size of the process that forked it."""
    script = "import os, sys; print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss)"
    kilobytes = subprocess.check_output([sys.executable, "-S", "-c", script, *command]).split()[-1]
    return f"{int(kilobytes) * 1024 / 1e6:,.0f} MB"


def main() -> None:
    parts = ["onnx", "openvino", "heads", "start", "keyphrases", "train", "keywords", "memory"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of corpora, with unlabelled/")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    torch.set_num_threads(CORES)
    tokenizer = load_tokenizer()
    short = list(islice(lines(args.data / "unlabelled/short-wikiquote.txt.gz"), 1000))
    every = (json.loads(line)["text"] for line in lines(args.data / "unlabelled/arxiv-condmat.jsonl.gz"))
    # Salient reads these in one window, so both sides do the same work.
    abstracts = list(islice((text for text in every if len(tokenizer.encode(text).ids) <= 240), 100))

    with tempfile.TemporaryDirectory() as name:
        salient, few = Salient(Path(name)), short[:300]
        extract = salient.timer("extract", abstracts)
        print("| time for each text | peer | Salient | peer | ratio |\n| --- | --- | --- | --- | --- |")
        engines: dict[str, tuple[str, Callable[[], Onnx | OpenVino]]] = {
            "onnx": ("ONNX Runtime int8", lambda: Onnx(Path(name))),
            "openvino": ("OpenVINO int8", lambda: OpenVino(short[:48] + abstracts[:16])),
        }
        for peer, build in (engines[part] for part in engines if part in args.only):
            engine = build()
            compare("one short text", peer, len(few), 5, salient.timer("one by one", few), engine.one_by_one(few))
            emphasize = salient.timer("emphasize", short)
            compare("short texts in bulk", peer, len(short), 5, emphasize, engine.batched(short))
            compare("abstracts in bulk", peer, len(abstracts), 5, extract, engine.batched(abstracts))
        if "heads" in args.only:
            timer = partial(salient.timer, texts=abstracts)
            compare("abstracts in bulk", "its own encoder alone", len(abstracts), 5, extract, timer("encode"))
            compare("phrases with keywords", "phrases alone", len(abstracts), 9, timer("both"), extract)
            compare("100 labels", "3 labels", len(abstracts), 9, timer("100 labels"), timer("3 labels"))
            by_yake = yake.KeywordExtractor(n=3, top=10).extract_keywords
            theirs = timed(lambda: [by_yake(a) for a in abstracts])
            compare("keywords of abstracts", "YAKE", len(abstracts), 3, timer("keywords"), theirs)
        if "start" in args.only:
            script = f"import transformers; transformers.pipeline('token-classification', '{ENCODER}')('Dream big')"
            ours, theirs = (
                process(salient.program, "emphasize", "-t", "Dream big"),
                process(sys.executable, "-c", script),
            )
            compare("process start to first answer", "transformers pipeline", 1, 3, ours, theirs)
        if "train" in args.only:
            labelled = short[:600]  # Salient would take fewer for corrections, which it learns in another way
            for peer, bf16 in {"PyTorch": False, "PyTorch bf16": True}.items():
                if not bf16 or torch.cpu._is_avx512_bf16_supported():
                    ours = salient.timer("train", labelled)
                    compare("an epoch of fine-tuning", peer, len(labelled), 3, ours, pytorch_epoch(labelled, bf16))
        if "keyphrases" in args.only:
            keybert = partial(KeyBERT(ENCODER).extract_keywords, keyphrase_ngram_range=(1, 3), top_n=TERMS)
            by_yake = yake.KeywordExtractor(n=3, top=TERMS).extract_keywords
            compare("keyphrases of abstracts", "KeyBERT", len(abstracts), 1, extract, timed(lambda: keybert(abstracts)))
            print("\n| ScienceIE test | identify F1 |\n| --- | --- |")
            for system, terms in {"Salient": None, "KeyBERT": keybert, "YAKE": by_yake}.items():
                print(f"| {system} | {identify_f1(salient, args.data / 'scienceie/test', terms)} |", flush=True)
        if "keywords" in args.only:
            print_keyword_scores(salient, args.data)
        if "memory" in args.only:
            print("\n| peak memory | emphasis, a short text | keyphrases, an abstract |\n| --- | --- | --- |")
            for model in ("small", "best"):
                jobs = {"emphasize": short[0], "keyphrases": abstracts[0]}
                peaks = [peak_megabytes(salient.program, job, "-m", model, "-t", text) for job, text in jobs.items()]
                print(f"| `{model}` | {' | '.join(peaks)} |")


if __name__ == "__main__":
    main()
