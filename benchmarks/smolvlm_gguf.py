"""Write SmolVLM for llama.cpp, as model.gguf and mmproj.gguf in float32.

llama.cpp's own converter keeps the processor's tiling. These files show a picture as one tile,
as diagrade does by default.

python benchmarks/smolvlm_gguf.py MODEL FOLDER
"""

import json
import sys
from pathlib import Path
from typing import Any

import gguf
import torch
from transformers import AutoModelForImageTextToText, AutoProcessor


def convert(model: str, folder: Path) -> None:
    network = AutoModelForImageTextToText.from_pretrained(model, dtype=torch.float32)
    processor, config = AutoProcessor.from_pretrained(model), network.config
    text, vision = config.text_config, config.vision_config
    language_names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, text.num_hidden_layers)
    vision_names = gguf.TensorNameMap(gguf.MODEL_ARCH.MMPROJ, vision.num_hidden_layers)
    language, tower = {}, {}
    for name, weight in network.state_dict().items():
        path, _, kind = name.rpartition(".")
        if path.startswith(("model.vision_model", "model.connector")):
            tower[f"{vision_names[path]}.{kind}"] = weight
            continue
        if path.endswith(("q_proj", "k_proj")):  # Its RoPE pairs neighbours, not a head's halves.
            order = torch.arange(len(weight)).view(-1, 2, text.head_dim // 2).mT
            weight = weight[order.flatten()]
        language[f"{language_names[path.replace('.text_model', '')]}.{kind}"] = weight
    folder.mkdir(parents=True, exist_ok=True)
    facts = _language_facts(text) | _tokenizer_facts(processor.tokenizer, text.vocab_size)
    _write(folder / "model.gguf", "llama", facts, language)
    _write(folder / "mmproj.gguf", "clip", _vision_facts(config, processor.image_processor), tower)


def _language_facts(text: Any) -> dict[str, Any]:
    return {
        "llama.block_count": text.num_hidden_layers,
        "llama.context_length": text.max_position_embeddings,
        "llama.embedding_length": text.hidden_size,
        "llama.feed_forward_length": text.intermediate_size,
        "llama.attention.head_count": text.num_attention_heads,
        "llama.attention.head_count_kv": text.num_key_value_heads,
        "llama.attention.layer_norm_rms_epsilon": text.rms_norm_eps,
        "llama.rope.freq_base": float(text.rope_parameters["rope_theta"]),
    }


def _tokenizer_facts(tokenizer: Any, size: int) -> dict[str, Any]:
    kinds = [int(gguf.TokenType.NORMAL)] * size
    for special in tokenizer.added_tokens_decoder:
        kinds[special] = int(gguf.TokenType.CONTROL)
    pairs = json.loads(tokenizer.backend_tokenizer.to_str())["model"]["merges"]
    return {
        "tokenizer.ggml.model": "gpt2",
        "tokenizer.ggml.pre": "smollm",
        "tokenizer.ggml.tokens": tokenizer.convert_ids_to_tokens(range(size)),
        "tokenizer.ggml.token_type": kinds,
        "tokenizer.ggml.merges": [f"{left} {right}" for left, right in pairs],
        "tokenizer.ggml.add_bos_token": False,
        "tokenizer.ggml.bos_token_id": tokenizer.bos_token_id,
        "tokenizer.ggml.eos_token_id": tokenizer.eos_token_id,
    }


def _vision_facts(config: Any, images: Any) -> dict[str, Any]:
    vision = config.vision_config
    return {
        "clip.has_vision_encoder": True,
        "clip.projector_type": "idefics3",
        "clip.use_gelu": True,
        "clip.vision.block_count": vision.num_hidden_layers,
        "clip.vision.embedding_length": vision.hidden_size,
        "clip.vision.feed_forward_length": vision.intermediate_size,
        "clip.vision.attention.head_count": vision.num_attention_heads,
        "clip.vision.attention.layer_norm_epsilon": vision.layer_norm_eps,
        "clip.vision.image_size": vision.image_size,
        "clip.vision.patch_size": vision.patch_size,
        "clip.vision.image_mean": list(images.image_mean),
        "clip.vision.image_std": list(images.image_std),
        "clip.vision.projection_dim": config.text_config.hidden_size,
        "clip.vision.projector.scale_factor": config.scale_factor,
    }


def _write(path: Path, kind: str, facts: dict[str, Any], weights: dict[str, torch.Tensor]) -> None:
    writer = gguf.GGUFWriter(path, kind)
    for key, value in facts.items():
        if type(value) is int:  # The writer would take it for a signed one.
            writer.add_uint32(key, value)
        else:
            writer.add_key_value(key, value, gguf.GGUFValueType.get_type(value))
    for name, weight in weights.items():
        writer.add_tensor(name, weight.numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(sys.argv[1], Path(sys.argv[2]))
