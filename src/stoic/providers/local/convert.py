"""This module turns SmolLM2's published weights into the 8-bit GGUF file that llama.cpp loads."""

import json
import math
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import Progress

INPUTS = ("config.json", "tokenizer_config.json", "tokenizer.json", "model.safetensors")

_Q8 = gguf.GGMLQuantizationType.Q8_0


class _Tensor(NamedTuple):
    name: str
    shape: tuple[int, ...]
    offset: int


def convert(folder: Path, target: Path) -> None:
    """Write the model in `folder` to `target`, holding one tensor in memory at a time."""
    config, tokenizer_config, tokenizer = (json.loads((folder / name).read_bytes()) for name in INPUTS[:3])
    weights = folder / "model.safetensors"
    tensors = _list_tensors(weights, config["num_hidden_layers"])

    writer = gguf.GGUFWriter(target, "llama")
    _describe_network(writer, config)
    _describe_tokenizer(writer, tokenizer, config)
    writer.add_chat_template(tokenizer_config["chat_template"])
    for tensor in tensors:
        _declare(writer, tensor)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        with Progress(console=Console(stderr=True)) as progress:
            for tensor in progress.track(tensors, description="Converting"):
                writer.write_tensor_data(_encode(_read(weights, tensor), tensor.name, config))
    finally:
        writer.close()


def _list_tensors(weights: Path, layers: int) -> list[_Tensor]:
    """A safetensors file is the length of a JSON index, that index, and then the data."""
    with weights.open("rb") as file:
        index = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        start = file.tell()
    index.pop("__metadata__", None)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    tensors = []
    for name, entry in index.items():
        gguf_name = names.get_name(name, try_suffixes=(".weight",))
        if gguf_name is None or entry["dtype"] != "BF16":
            raise ValueError(f"{name} is not one of a Llama model's bfloat16 tensors")
        tensors.append(_Tensor(gguf_name, tuple(entry["shape"]), start + entry["data_offsets"][0]))
    return tensors


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _describe_tokenizer(writer: gguf.GGUFWriter, tokenizer: dict[str, Any], config: dict[str, Any]) -> None:
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _declare(writer: gguf.GGUFWriter, tensor: _Tensor) -> None:
    kind = _Q8 if len(tensor.shape) > 1 else gguf.GGMLQuantizationType.F32
    size = math.prod(gguf.quant_shape_to_byte_shape(tensor.shape, kind))
    writer.add_tensor_info(tensor.name, tensor.shape, np.dtype(np.float32), size, raw_dtype=kind)


def _read(weights: Path, tensor: _Tensor) -> NDArray[np.float32]:
    # numpy has no bfloat16, which is the upper half of a float32.
    bits = np.fromfile(weights, "<u2", math.prod(tensor.shape), offset=tensor.offset).astype(np.uint32)
    bits <<= 16
    return bits.view(np.float32).reshape(tensor.shape)


def _encode(values: NDArray[np.float32], name: str, config: dict[str, Any]) -> NDArray[Any]:
    if values.ndim == 1:
        return values
    if ".attn_q." in name or ".attn_k." in name:
        # Rotary embeddings pair a head's two halves in these weights, but neighbouring rows in llama.cpp.
        head_size = config["hidden_size"] // config["num_attention_heads"]
        halves = values.reshape(-1, 2, head_size // 2, values.shape[1])
        values = halves.transpose(0, 2, 1, 3).reshape(values.shape)
    return gguf.quantize(values, _Q8)
