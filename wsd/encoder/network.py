"""Run a Transformers encoder, and take its vector at the target."""

import hashlib
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

from wsd.core.errors import InputError
from wsd.core.wording import counted
from wsd.encoder.snapshots import cannot_load, check_folder, is_folder

_PIECES_PER_BATCH = 800
_LAYERS_AVERAGED = 3
_DIGEST_EVERY = 997
_UNUSED = "pooler"  # many models come without these weights
REACH = 16  # word pieces on each side of the target
# Of the layers. The last ones serve the pretraining task, and tell senses apart less.
DEPTH = 5 / 6

Sides = tuple[str, str, str]  # the text before, in and after the target


class Network:
    def __init__(
        self,
        name: str,
        snapshot: str = "",
        *,
        reach: int = REACH,
        depth: float = DEPTH,
        int8: bool = True,
    ) -> None:
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        source: dict[str, Any] = {"trust_remote_code": False}
        if is_folder(name):
            check_folder(name, snapshot)
        elif snapshot:
            source["revision"] = snapshot
        try:
            config = AutoConfig.from_pretrained(name, **source)
            config.num_hidden_layers = round(config.num_hidden_layers * depth)
            self._tokenizer = AutoTokenizer.from_pretrained(name, **source)
            self._model, loading = AutoModel.from_pretrained(
                name,
                config=config,
                dtype=torch.float32,
                output_loading_info=True,
                ignore_mismatched_sizes=True,  # so that we can name them
                **source,
            )
        except (OSError, ValueError, AttributeError, SafetensorError) as error:
            raise cannot_load(name, error) from None
        if config.is_encoder_decoder or not self._tokenizer.is_fast:
            raise InputError(f"{name} is no plain encoder with a fast tokenizer, such as BERT.")
        _require_whole(name, loading, self._tokenizer)
        self._model.eval()
        self._reach = reach
        self.revision = f"{_digest(self._model)} ±{reach} {config.num_hidden_layers} layers"
        # Without these instructions PyTorch multiplies integers more slowly than floats.
        if int8 and torch.cpu.get_capabilities().get("avx512_vnni"):
            _use_int8(self._model)

    def encode(self, windows: Sequence[Sides]) -> np.ndarray:
        """A vector per window: the target's half, then the whole window's.

        Batches are sorted by length, so that little is padding.
        """
        inputs = self._pieces(windows)
        order = sorted(range(len(inputs)), key=lambda row: -len(inputs[row][0]))
        vectors, done = [], 0
        while done < len(order):
            size = max(_PIECES_PER_BATCH // len(inputs[order[done]][0]), 1)
            vectors.append(self._run([inputs[row] for row in order[done : done + size]]))
            done += size
        return np.concatenate(vectors)[np.argsort(order)]

    def _pieces(self, windows: Sequence[Sides]) -> list[tuple[list[int], slice]]:
        """Each window's piece numbers, and where the target is among them."""
        encoded = self._tokenizer(
            ["".join(window) for window in windows],
            return_offsets_mapping=True,
            return_special_tokens_mask=True,
        )
        inputs = []
        for row, (before, word, _) in enumerate(windows):
            ids, spans = encoded["input_ids"][row], encoded["offset_mapping"][row]
            text = [
                i for i, special in enumerate(encoded["special_tokens_mask"][row]) if not special
            ]
            if not text:
                inputs.append((ids, slice(0, 1)))
                continue
            first = next((i for i in text if spans[i][1] > len(before)), text[-1])
            inside = [i for i in text if first <= i and spans[i][0] < len(before) + len(word)]
            last = min(max(inside, default=first), first + self._reach)
            start, end = max(first - self._reach, text[0]), min(last + self._reach, text[-1]) + 1
            kept = ids[: text[0]] + ids[start:end] + ids[text[-1] + 1 :]
            inputs.append((kept, slice(first - start + text[0], last + 1 - start + text[0])))
        return inputs

    @torch.inference_mode()
    def _run(self, batch: Sequence[tuple[list[int], slice]]) -> np.ndarray:
        ids = torch.full((len(batch), len(batch[0][0])), self._tokenizer.pad_token_id or 0)
        mask = torch.zeros_like(ids)
        for row, (pieces, _) in enumerate(batch):
            ids[row, : len(pieces)], mask[row, : len(pieces)] = torch.tensor(pieces), 1
        layers = self._model(ids, attention_mask=mask, output_hidden_states=True).hidden_states
        states = torch.stack(layers[-_LAYERS_AVERAGED:]).mean(0).numpy()
        return np.stack(
            [
                np.concatenate([own[at].mean(axis=0), own[: len(pieces)].mean(axis=0)])
                for own, (pieces, at) in zip(states, batch, strict=True)
            ]
        )


def _require_whole(name: str, loading: dict[str, Any], tokenizer: Any) -> None:
    """Transformers makes up what the files lack: random weights, and a tokenizer with no words."""
    lacking = [*loading["missing_keys"], *(key for key, *_ in loading["mismatched_keys"])]
    if lacking := sorted(key for key in lacking if _UNUSED not in key):
        raise InputError(
            f"The encoder {name} has missing or misshapen weights for "
            f"{counted(len(lacking), 'parameter')}, such as {lacking[0]}. They would be random. "
            "Save the whole model again with its own config.json, or name another."
        )
    if set(tokenizer.get_vocab()) <= set(tokenizer.all_special_tokens):
        raise InputError(f"The encoder {name} has no vocabulary. Save its tokenizer beside it.")


def _digest(model: torch.nn.Module) -> str:
    """Of a sample of the weights that we use."""
    digest = hashlib.sha256()
    for name, weights in model.named_parameters():
        if _UNUSED not in name:
            digest.update(weights.data.flatten()[::_DIGEST_EVERY].numpy().tobytes())
    return digest.hexdigest()[:12]


class _Int8Linear(torch.nn.Module):
    """Scaled per token and per output. PyTorch's own int8 has one scale for a whole batch, which
    distorts the vectors and makes each depend on its neighbours in the batch."""

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        weights, scales = _to_int8(linear.weight.data)
        self._weights, self._scales = weights.T, scales.T
        self._bias = torch.zeros(1) if linear.bias is None else linear.bias.data

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows, scales = _to_int8(inputs.reshape(-1, inputs.shape[-1]))
        outputs = torch._int_mm(rows, self._weights).float().mul_(scales)
        torch.addcmul(self._bias, outputs, self._scales, out=outputs)
        return outputs.view(*inputs.shape[:-1], -1)


def _to_int8(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
    scales = largest.clamp(min=1e-9) / 127
    return (rows / scales).round_().to(torch.int8), scales


def _use_int8(model: torch.nn.Module) -> None:
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if type(child) is torch.nn.Linear:
                setattr(parent, name, _Int8Linear(child))


@cache
def network_for(name: str, snapshot: str) -> Network:
    """The one copy in this process."""
    return Network(name, snapshot)
