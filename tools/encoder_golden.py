"""Makes the reference values for internal/lang/encoder with Hugging Face's transformers.

    encoder_golden.py tiny         writes testdata/: tiny random encoders, their states, and ten steps of training
    encoder_golden.py pretrained   writes testdata/pretrained/: the states of real encoders

Check the last with: SALIENT_TEST_HUB=1 go test ./internal/lang/encoder -run Pretrained -v
"""

import argparse
import shutil
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import hf_hub_download
from safetensors.torch import save_file
from tokenizers import Tokenizer

LANG = Path(__file__).resolve().parent.parent / "internal/lang"
TEXTS = ["Small steps every day", "We etched the silicon wafers with acid, and then dried them.", "Go"]
PRETRAINED = [
    "sentence-transformers/all-MiniLM-L6-v2",
    "distilbert/distilbert-base-uncased",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "FacebookAI/roberta-large",
    "FacebookAI/xlm-roberta-base",
]
STEPS, RATE = 10, 0.01


def states(model: Any, tokenizer_file: Path) -> dict[str, torch.Tensor]:
    """Returns the ids and the last layer's states of each text, as ids.N and states.N."""
    tokenizer = Tokenizer.from_file(str(tokenizer_file))
    tokenizer.no_padding()
    tensors = {}
    for i, text in enumerate(TEXTS):
        ids = torch.tensor([tokenizer.encode(text).ids])
        tensors[f"ids.{i}"] = ids[0].float()
        tensors[f"states.{i}"] = model.base_model(ids).last_hidden_state[0].detach()
    return tensors


def losses(model: Any, tensors: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """Trains the model to tell odd ids from even ones, as internal/ml/train would."""
    head = torch.nn.Linear(model.config.hidden_size, 1)
    result = {f"head.{name}": p.detach().clone() for name, p in head.named_parameters()}
    params = [p for name, p in model.base_model.named_parameters() if "_embeddings." not in name]
    params += head.parameters()
    groups = [{"params": [p for p in params if p.dim() == d], "weight_decay": 0.01 * (d - 1)} for d in (1, 2)]
    optimizer = torch.optim.AdamW(groups)
    batch = [tensors[f"ids.{i}"].long() for i in range(len(TEXTS))]
    seen = []
    for step in range(STEPS):
        done = (step + 0.5) / STEPS
        for group in optimizer.param_groups:
            group["lr"] = RATE * min(done / 0.1, (1 - done) / 0.9)
        logits = head(torch.cat([model.base_model(ids[None]).last_hidden_state[0] for ids in batch]))
        loss = torch.nn.functional.binary_cross_entropy_with_logits(logits[:, 0], (torch.cat(batch) % 2).float())
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(params, 1.0)
        optimizer.step()
        seen.append(loss.detach())
    return result | {"losses": torch.stack(seen)}


def tiny() -> None:
    """Each family gets another float type, and a head whose prefix and tensors the importer must look past."""
    bert = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 2}
    distilbert = {"dim": 32, "hidden_dim": 48, "n_layers": 2, "n_heads": 4}
    families: list[tuple[str, dict[str, Any], str, torch.dtype]] = [
        ("bert", bert, "uncased", torch.float32),
        ("roberta", bert | {"layer_norm_eps": 1e-5, "type_vocab_size": 1}, "bpe", torch.float16),
        ("distilbert", distilbert, "cased", torch.bfloat16),
        ("xlm-roberta", bert | {"layer_norm_eps": 1e-5, "type_vocab_size": 1}, "unigram", torch.float16),
    ]
    for family, shape, vocabulary, dtype in families:
        torch.manual_seed(1)
        folder = LANG / "encoder/testdata" / family
        folder.mkdir(parents=True, exist_ok=True)
        tokenizer = Path(shutil.copy(LANG / f"subword/testdata/{vocabulary}.json", folder / "tokenizer.json"))
        size = Tokenizer.from_file(str(tokenizer)).get_vocab_size()
        config = transformers.AutoConfig.for_model(family, vocab_size=size, max_position_embeddings=72, **shape)
        loader: Any = transformers.AutoModelForTokenClassification
        model = loader.from_config(config).eval()
        with torch.no_grad():
            for p in model.parameters():  # biases and gains too, which start out trivial
                p.copy_((p + 0.15 * torch.randn_like(p)).to(dtype))
        config.to_json_file(folder / "config.json")
        save_file({name: t.to(dtype) for name, t in model.state_dict().items()}, folder / "model.safetensors")
        expected = states(model, tokenizer)
        save_file(expected | losses(model, expected), folder / "expected.safetensors")


def pretrained() -> None:
    for name in PRETRAINED:
        folder = LANG / "encoder/testdata/pretrained" / name
        folder.mkdir(parents=True, exist_ok=True)
        model = transformers.AutoModel.from_pretrained(name).eval()
        save_file(states(model, Path(hf_hub_download(name, "tokenizer.json"))), folder / "expected.safetensors")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = {"tiny": tiny, "pretrained": pretrained}
    parser.add_argument("command", choices=commands)
    commands[parser.parse_args().command]()


if __name__ == "__main__":
    main()
