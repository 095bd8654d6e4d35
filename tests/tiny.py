"""Real transformers model and processor classes with tiny random weights, made offline."""

from functools import partial

import torch
import transformers as tf
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

NEWER_FAMILIES = ("qwen3_5", "qwen3_vl", "gemma3", "llava_onevision", "internvl")
FAMILIES = ("idefics3", "qwen2_5_vl", "llava", "instructblip", *NEWER_FAMILIES)
MIXTURES = ("qwen3_5_moe", "qwen3_vl_moe")
END = "<end_of_utterance>"
TEMPLATE = (
    "<s>{% for message in messages %}{{ message['role'] }}: {% for part in message['content'] %}"
    "{{ '<image>' if part['type'] == 'image' else part['text'] }}{% endfor %}"
    "<end_of_utterance>\n{% endfor %}{{ 'assistant:' if add_generation_prompt }}"
)
QWEN_TEMPLATE = (
    "<|im_start|>system\nHelp.<|im_end|>\n{% for message in messages %}"
    "<|im_start|>{{ message['role'] }}\n{% for part in message['content'] %}{{ part['text'] "
    "if part['type'] == 'text' else '<|vision_start|><|image_pad|><|vision_end|>' }}{% endfor %}"
    "<|im_end|>\n{% endfor %}{{ '<|im_start|>assistant\n' if add_generation_prompt }}"
)
CHATML = QWEN_TEMPLATE.removeprefix("<|im_start|>system\nHelp.<|im_end|>\n")
QWEN_IMAGE = "<|vision_start|><|image_pad|><|vision_end|>"
QWEN_MARKS = {
    "image_token_id": "<|image_pad|>",
    "video_token_id": "<|video_pad|>",
    "vision_start_token_id": "<|vision_start|>",
    "vision_end_token_id": "<|vision_end|>",
}
GEMMA_TEMPLATE = (
    "{{ bos_token }}{% for message in messages %}<start_of_turn>"
    "{{ message['role'] | replace('assistant', 'model') }}\n{% for part in message['content'] %}"
    "{{ '<start_of_image>' if part['type'] == 'image' else part['text'] }}{% endfor %}"
    "<end_of_turn>\n{% endfor %}{{ '<start_of_turn>model\n' if add_generation_prompt }}"
)
LLAVA_PROCESSOR = {
    "patch_size": 8,
    "vision_feature_select_strategy": "default",
    "num_additional_image_tokens": 1,
    # Like LLaVA-1.5's, it writes neither the first token nor the one that ends a reply.
    "chat_template": (
        "{% for message in messages %}{{ message['role'] | upper }}: "
        "{% for part in message['content'] %}"
        "{{ '<image>\n' if part['type'] == 'image' else part['text'] + ' ' }}{% endfor %}"
        "{% endfor %}{{ 'ASSISTANT:' if add_generation_prompt }}"
    ),
}
SIZES = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
}
VISION = {**SIZES, "image_size": 32, "patch_size": 8, "initializer_range": 0.3}


def save_tiny_model(folder, family="idefics3"):
    """One of FAMILIES or MIXTURES; or "llava_next" or "qwen2_vl", which have no built-in family."""
    torch.manual_seed(0)
    makers = {
        "idefics3": _smolvlm,
        "qwen2_5_vl": _qwen,
        "llava": _llava,
        "instructblip": _instructblip,
        **{name: partial(_qwen3, name) for name in ("qwen3_5", "qwen3_vl", *MIXTURES)},
        "gemma3": _gemma3,
        "llava_onevision": _llava_onevision,
        "internvl": _internvl,
        "llava_next": _llava_next,
        "qwen2_vl": _qwen2,
    }
    model, processor = makers[family]()
    # Settings like those that real checkpoints ship, none of which may reach our decoding.
    model.generation_config = tf.GenerationConfig(
        do_sample=True,
        temperature=2.0,
        repetition_penalty=3.0,
        eos_token_id=[processor.tokenizer.eos_token_id, *range(200, 212)],
    )
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    return folder


def _smolvlm():
    tiles = [f"<row_{row}_col_{column}>" for row in range(1, 7) for column in range(1, 7)]
    marks = ["<image>", "<fake_token_around_image>", "<global-img>", *tiles]
    tokenizer = _byte_tokenizer(marks, bos_token="<s>", eos_token=END)
    sizes = {"size": {"longest_edge": 128}, "max_image_size": {"longest_edge": 32}}
    images = tf.Idefics3ImageProcessor(**sizes)
    processor = tf.Idefics3Processor(images, tokenizer, image_seq_len=4, chat_template=TEMPLATE)
    config = tf.Idefics3Config(
        text_config=tf.LlamaConfig(**_text(tokenizer)).to_dict(),
        vision_config=VISION,
        image_token_id=tokenizer.convert_tokens_to_ids("<image>"),
        pad_token_id=tokenizer.pad_token_id,
    )
    model = tf.Idefics3ForConditionalGeneration(config)
    torch.nn.init.normal_(model.model.connector.modality_projection.proj.weight, std=0.1)
    return model, processor


def _qwen():
    tokenizer = _byte_tokenizer(["<|im_start|>", *QWEN_MARKS.values()], eos_token="<|im_end|>")
    # A token is 16 px square, so the tests' pictures have grids of different shapes.
    images = tf.Qwen2VLImageProcessor(patch_size=8, min_pixels=256, max_pixels=128 * 128)
    processor = tf.Qwen2_5_VLProcessor(
        images, tokenizer, tf.Qwen2VLVideoProcessor(), chat_template=QWEN_TEMPLATE
    )
    rope = {"rope_type": "default", "rope_theta": 100.0, "mrope_section": [1, 2, 1]}
    ends = {"bos_token_id": None, "eos_token_id": tokenizer.eos_token_id}
    config = tf.Qwen2_5_VLConfig(
        text_config={**_text(tokenizer), **ends, "rope_parameters": rope},
        vision_config={
            "depth": 2,
            "hidden_size": 32,
            "intermediate_size": 64,
            "num_heads": 4,
            "out_hidden_size": 32,
            "patch_size": 8,
            "window_size": 32,
            "fullatt_block_indexes": [1],
            "initializer_range": 0.3,
        },
        **{name: tokenizer.convert_tokens_to_ids(mark) for name, mark in QWEN_MARKS.items()},
    )
    return tf.Qwen2_5_VLForConditionalGeneration(config), processor


def _qwen2():
    later, parts = _qwen()
    processor = tf.Qwen2VLProcessor(
        parts.image_processor, parts.tokenizer, parts.video_processor, chat_template=QWEN_TEMPLATE
    )
    settings = later.config.to_dict()
    del settings["text_config"]["model_type"]
    sizes = {"depth": 2, "embed_dim": 32, "hidden_size": 32, "num_heads": 4, "patch_size": 8}
    config = tf.Qwen2VLConfig(
        text_config=settings["text_config"],
        vision_config={**sizes, "initializer_range": 0.3},
        **{name: value for name, value in settings.items() if name.endswith("_token_id")},
    )
    return tf.Qwen2VLForConditionalGeneration(config), processor


def _qwen3(name):
    """Qwen3-VL or Qwen3.5, dense or a mixture of experts."""
    tokenizer = _byte_tokenizer(["<|im_start|>", *QWEN_MARKS.values()], eos_token="<|im_end|>")
    images = tf.Qwen2VLImageProcessor(patch_size=8, min_pixels=256, max_pixels=128 * 128)
    processor = tf.Qwen3VLProcessor(
        images, tokenizer, tf.Qwen3VLVideoProcessor(), chat_template=CHATML
    )
    # Interleaved, the four frequencies stand for time, height, width and time.
    rope = {"rope_type": "default", "rope_theta": 100.0, "mrope_section": [2, 1, 1]}
    text = {**_text(tokenizer), "head_dim": 8, "rope_parameters": rope}
    vision = {"depth": 2, "hidden_size": 32, "intermediate_size": 64, "out_hidden_size": 32}
    vision |= {"num_heads": 4, "patch_size": 8, "num_position_embeddings": 16}
    if name.startswith("qwen3_vl"):  # What is added after the last layer would reach no text.
        text["num_hidden_layers"] = 3
        vision |= {"depth": 3, "deepstack_visual_indexes": [0, 2]}
    else:
        rope["partial_rotary_factor"] = 0.5
        text |= {"head_dim": 16, "num_hidden_layers": 3}
        text |= {"layer_types": ["linear_attention", "full_attention", "linear_attention"]}
        text |= {"linear_key_head_dim": 8, "linear_value_head_dim": 4}
        text |= {"linear_num_key_heads": 2, "linear_num_value_heads": 4}
    if name in MIXTURES:
        text |= {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 16}
        text |= {"shared_expert_intermediate_size": 16}
    config = tf.AutoConfig.for_model(
        name,
        text_config=text,
        vision_config={**vision, "initializer_range": 0.3},
        **{key: tokenizer.convert_tokens_to_ids(mark) for key, mark in QWEN_MARKS.items()},
    )
    model = tf.AutoModelForImageTextToText.from_config(config)
    for path, weight in model.named_parameters():
        if path.endswith("A_log"):  # A recurrent layer would otherwise forget within a few tokens.
            torch.nn.init.uniform_(weight, -6, -3)
    return model, processor


def _gemma3():
    marks = {
        "boi_token": "<start_of_image>",
        "eoi_token": "<end_of_image>",
        "image_token": "<image_soft_token>",
    }
    tokenizer = _byte_tokenizer(
        ["<start_of_turn>", "<end_of_turn>"],
        adds_bos=True,
        merges=[("Ċ", "Ċ"), ("ĊĊ", "Ċ")],  # Like Gemma's, it joins line breaks.
        bos_token="<bos>",
        eos_token="<eos>",
        extra_special_tokens=marks,
    )
    images = tf.Gemma3ImageProcessor(size={"height": 32, "width": 32})
    processor = tf.Gemma3Processor(images, tokenizer, GEMMA_TEMPLATE, image_seq_length=16)
    # The window is shorter than every prompt, and than an image.
    text = {"head_dim": 8, "query_pre_attn_scalar": 8, "sliding_window": 12, "num_hidden_layers": 3}
    text["layer_types"] = ["sliding_attention", "full_attention", "sliding_attention"]
    config = tf.Gemma3Config(
        text_config=_text(tokenizer) | text,
        vision_config={**VISION, "vision_use_head": False},
        mm_tokens_per_image=16,
        tie_word_embeddings=False,  # Tied random weights only repeat the last token.
        **{f"{key}_index": tokenizer.convert_tokens_to_ids(mark) for key, mark in marks.items()},
    )
    model = tf.Gemma3ForConditionalGeneration(config)
    torch.nn.init.normal_(model.model.multi_modal_projector.mm_input_projection_weight, std=0.3)
    torch.nn.init.normal_(model.lm_head.weight, std=0.3)
    return model, processor


def _llava_onevision():
    tokenizer = _byte_tokenizer(
        ["<|im_start|>", "<|endoftext|>", "<image>", "<video>"], eos_token="<|im_end|>"
    )
    sides = (32, 64, 96)
    grids = {"image_grid_pinpoints": [[height, width] for height in sides for width in sides]}
    shrinking = {"vision_aspect_ratio": "anyres_max_2"}  # Some of the tests' pictures are over it.
    processor = tf.LlavaOnevisionProcessor(
        tf.LlavaOnevisionImageProcessor(size={"height": 32, "width": 32}, **grids),
        tokenizer,
        tf.LlavaOnevisionVideoProcessor(),
        num_image_tokens=16,
        vision_feature_select_strategy="full",
        # Like the one that comes with the model, it has other gaps than its authors' format.
        chat_template=CHATML.replace(QWEN_IMAGE, "<image>").replace("\n", " "),
        **shrinking,
    )
    config = tf.LlavaOnevisionConfig(
        text_config=_text(tokenizer),
        vision_config={**VISION, "vision_use_head": False},
        image_token_index=tokenizer.convert_tokens_to_ids("<image>"),
        video_token_index=tokenizer.convert_tokens_to_ids("<video>"),
        **grids,
        **shrinking,
    )
    return _with_strong_projector(tf.LlavaOnevisionForConditionalGeneration(config)), processor


def _internvl():
    marks = {
        "start_image_token": "<img>",
        "end_image_token": "</img>",
        "context_image_token": "<IMG_CONTEXT>",
        "video_token": "<video>",
    }
    # Its Chinese system prompt would take three tokens for each character.
    tokenizer = _byte_tokenizer(
        ["<|im_start|>"], eos_token="<|im_end|>", extra_special_tokens=marks
    )
    tokenizer.add_tokens(
        ["是由上海人工智能实验室、清华大学及多家合作单位联合开发的多模态大语言模型"]
    )
    processor = tf.InternVLProcessor(
        tf.GotOcr2ImageProcessor(size={"height": 32, "width": 32}),
        tokenizer,
        tf.InternVLVideoProcessor(),
        image_seq_length=4,
        chat_template=CHATML.replace(QWEN_IMAGE, "<IMG_CONTEXT>\n"),
    )
    config = tf.InternVLConfig(
        text_config=_text(tokenizer),
        vision_config={**VISION, "layer_scale_init_value": 1.0},
        image_token_id=tokenizer.convert_tokens_to_ids("<IMG_CONTEXT>"),
        image_seq_length=4,
    )
    return _with_strong_projector(tf.InternVLForConditionalGeneration(config)), processor


def _llava():
    images = tf.CLIPImageProcessor(size={"shortest_edge": 32}, crop_size=32)
    tokenizer, config = _vicuna()
    processor = tf.LlavaProcessor(images, tokenizer, **LLAVA_PROCESSOR)
    model = tf.LlavaForConditionalGeneration(tf.LlavaConfig(**config))
    return _with_strong_projector(model), processor


def _with_strong_projector(model):
    for layer in (
        model.model.multi_modal_projector.linear_1,
        model.model.multi_modal_projector.linear_2,
    ):
        torch.nn.init.normal_(layer.weight, std=0.2)
    return model


def _llava_next():
    grids = {"image_grid_pinpoints": [[32, 64], [64, 32]]}
    images = tf.LlavaNextImageProcessor(size={"shortest_edge": 32}, crop_size=32, **grids)
    tokenizer, config = _vicuna()
    processor = tf.LlavaNextProcessor(images, tokenizer, **LLAVA_PROCESSOR)
    return tf.LlavaNextForConditionalGeneration(tf.LlavaNextConfig(**config, **grids)), processor


def _instructblip():
    tokenizer, config = _vicuna()
    reader = _byte_tokenizer([], bos_token="[CLS]", adds_bos=True)
    images = tf.BlipImageProcessor(size={"height": 32, "width": 32})
    processor = tf.InstructBlipProcessor(images, tokenizer, reader, num_query_tokens=4)
    # Fewer positions than some of the tests' prompts take.
    qformer = {**SIZES, "vocab_size": len(reader), "max_position_embeddings": 40}
    config = tf.InstructBlipConfig(
        **config, qformer_config={**qformer, "initializer_range": 0.3}, num_query_tokens=4
    )
    model = tf.InstructBlipForConditionalGeneration(config)
    for weight in (model.query_tokens, model.language_projection.weight):
        torch.nn.init.normal_(weight, std=0.2)
    return model, processor


def _vicuna():
    tokenizer = _byte_tokenizer(["<image>"], bos_token="<s>", eos_token="</s>", adds_bos=True)
    return tokenizer, {
        "text_config": tf.LlamaConfig(**_text(tokenizer)).to_dict(),
        "vision_config": dict(VISION),
        "image_token_index": tokenizer.convert_tokens_to_ids("<image>"),
    }


def _text(tokenizer):
    return {
        **SIZES,
        "num_key_value_heads": 2,
        "vocab_size": len(tokenizer),
        "max_position_embeddings": 4096,
        "initializer_range": 0.3,  # Large weights make a reply depend on every token of its prompt.
        "pad_token_id": tokenizer.pad_token_id,
    }


def _byte_tokenizer(marks, adds_bos=False, merges=(), **named):
    alphabet = [*sorted(pre_tokenizers.ByteLevel.alphabet()), *map("".join, merges)]
    core = Tokenizer(models.BPE({char: at for at, char in enumerate(alphabet)}, list(merges)))
    core.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = decoders.ByteLevel()
    if adds_bos:
        bos = named["bos_token"]
        core.add_special_tokens([bos])
        core.post_processor = processors.TemplateProcessing(
            single=f"{bos} $A", special_tokens=[(bos, core.token_to_id(bos))]
        )
    tokenizer = tf.PreTrainedTokenizerFast(tokenizer_object=core, **named, pad_token="<pad>")
    tokenizer.add_tokens(marks, special_tokens=True)
    return tokenizer
