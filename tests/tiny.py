"""Real transformers model and processor classes with tiny random weights, made offline."""

import torch
import transformers as tf
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

END = "<end_of_utterance>"
TEMPLATE = (
    "<s>{% for message in messages %}{{ message['role'] }}: {% for part in message['content'] %}"
    "{{ '<image>' if part['type'] == 'image' else part['text'] }}{% endfor %}"
    "<end_of_utterance>\n{% endfor %}{{ 'assistant:' if add_generation_prompt }}"
)
SIZES = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
}
VISION = {**SIZES, "image_size": 32, "patch_size": 8, "initializer_range": 0.3}


def save_tiny_model(folder, family="idefics3"):
    """SmolVLM's family takes the fast paths; LLaVA stands for any other."""
    tokenizer = _byte_tokenizer()
    image_token_id = tokenizer.convert_tokens_to_ids("<image>")
    # Large weights make the replies depend on every token of the prompt.
    text = tf.LlamaConfig(
        **SIZES,
        num_key_value_heads=2,
        vocab_size=len(tokenizer),
        max_position_embeddings=4096,
        initializer_range=0.3,
        pad_token_id=tokenizer.pad_token_id,
    ).to_dict()
    torch.manual_seed(0)
    if family == "idefics3":
        sizes = {"size": {"longest_edge": 128}, "max_image_size": {"longest_edge": 32}}
        images = tf.Idefics3ImageProcessor(**sizes)
        processor = tf.Idefics3Processor(images, tokenizer, image_seq_len=4, chat_template=TEMPLATE)
        config = tf.Idefics3Config(
            text_config=text,
            vision_config=VISION,
            image_token_id=image_token_id,
            pad_token_id=tokenizer.pad_token_id,
        )
        model = tf.Idefics3ForConditionalGeneration(config)
        torch.nn.init.normal_(model.model.connector.modality_projection.proj.weight, std=0.1)
    else:
        images = tf.CLIPImageProcessor(size={"shortest_edge": 32}, crop_size=32)
        processor = tf.LlavaProcessor(
            images,
            tokenizer,
            patch_size=8,
            vision_feature_select_strategy="default",
            num_additional_image_tokens=1,
            chat_template=TEMPLATE,
        )
        config = tf.LlavaConfig(
            text_config=text, vision_config=VISION, image_token_index=image_token_id
        )
        model = tf.LlavaForConditionalGeneration(config)
    # Settings like those that real checkpoints ship, none of which may reach our decoding.
    model.generation_config = tf.GenerationConfig(
        do_sample=True,
        temperature=2.0,
        repetition_penalty=3.0,
        eos_token_id=[tokenizer.eos_token_id, *range(200, 212)],
    )
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    return folder


def _byte_tokenizer():
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    core = Tokenizer(models.BPE({char: at for at, char in enumerate(alphabet)}, []))
    core.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = decoders.ByteLevel()
    tokenizer = tf.PreTrainedTokenizerFast(
        tokenizer_object=core, bos_token="<s>", eos_token=END, pad_token="<pad>"
    )
    tiles = [f"<row_{row}_col_{column}>" for row in range(1, 7) for column in range(1, 7)]
    marks = ["<image>", "<fake_token_around_image>", "<global-img>", *tiles]
    tokenizer.add_tokens(marks, special_tokens=True)
    return tokenizer
