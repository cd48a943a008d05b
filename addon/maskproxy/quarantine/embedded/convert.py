"""Converts flan-t5's safetensors file to CTranslate2's int8 format, with no need for torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerSpec
from numpy.typing import NDArray
from tokenizers import Tokenizer

SOURCE_FILES = ("config.json", "tokenizer.json", "model.safetensors")

_DTYPES = {"F32": "<f4", "F16": "<f2"}


class _Tensors:
    """Reads one tensor at a time, so that the whole gigabyte is never in memory."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            length = int.from_bytes(file.read(8), "little")
            if length > path.stat().st_size:
                raise ValueError(f"{path.name} is not a safetensors file")
            self._index = json.loads(file.read(length))
        self._start = 8 + length

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        entry = self._index[f"{name}.weight"]
        offset = self._start + entry["data_offsets"][0]
        flat = np.fromfile(self._path, _DTYPES[entry["dtype"]], np.prod(entry["shape"]), "", offset)
        return flat.reshape(entry["shape"]).astype(np.float32, copy=False)

    def quantise(self, layer: Any, *names: str) -> None:
        """Give a layer the named matrices, stacked, with each row scaled to fill int8."""
        weight = np.concatenate([self[name] for name in names])
        layer.weight_scale = np.float32(127) / np.maximum(np.abs(weight).max(axis=1), 1e-20)
        weight *= layer.weight_scale[:, None]
        layer.weight = np.rint(weight, out=weight).astype(np.int8)


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    if config.get("feed_forward_proj") != "gated-gelu":
        raise ValueError("config.json is not that of a flan-t5 model")
    tensors = _Tensors(source / "model.safetensors")
    spec = TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        activation=Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    reach = np.int32(config["relative_attention_max_distance"])
    _fill_stack(spec.encoder, "encoder", tensors, reach)
    _fill_stack(spec.decoder, "decoder", tensors, reach)
    tensors.quantise(spec.encoder.embeddings[0], "shared")
    tensors.quantise(spec.decoder.embeddings, "shared")
    tensors.quantise(spec.decoder.projection, "lm_head")

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    tokens = [tokenizer.id_to_token(i) or f"<spare_{i}>" for i in range(config["vocab_size"])]
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    spec.validate()
    spec.optimize()
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def _fill_stack(stack: Any, name: str, tensors: _Tensors, reach: np.int32) -> None:
    stack.scale_embeddings = False
    stack.layer_norm.gamma = tensors[f"{name}.final_layer_norm"]
    # T5 stores the position bias once, and every layer uses it.
    bias = tensors[f"{name}.block.0.layer.0.SelfAttention.relative_attention_bias"]
    for number, layer in enumerate(stack.layer):
        block = f"{name}.block.{number}.layer"
        own = layer.self_attention
        _fill_attention(own, f"{block}.0", "SelfAttention", ("qkv", "o"), tensors)
        own.relative_attention_bias = bias
        own.relative_attention_max_distance = reach
        last = f"{block}.1"
        if name == "decoder":
            _fill_attention(layer.attention, last, "EncDecAttention", ("q", "kv", "o"), tensors)
            last = f"{block}.2"
        layer.ffn.layer_norm.gamma = tensors[f"{last}.layer_norm"]
        tensors.quantise(layer.ffn.linear_0, f"{last}.DenseReluDense.wi_0")
        tensors.quantise(layer.ffn.linear_0_noact, f"{last}.DenseReluDense.wi_1")
        tensors.quantise(layer.ffn.linear_1, f"{last}.DenseReluDense.wo")


def _fill_attention(
    attention: Any, path: str, kind: str, fused: tuple[str, ...], tensors: _Tensors
) -> None:
    attention.queries_scale = 1.0
    attention.layer_norm.gamma = tensors[f"{path}.layer_norm"]
    for linear, letters in zip(attention.linear, fused, strict=True):
        tensors.quantise(linear, *(f"{path}.{kind}.{letter}" for letter in letters))
