"""What a model is shown: the whole picture, in the format that its authors trained it on."""

import shutil
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
import torch
from transformers import AutoProcessor, Glm4vConfig

from diagrade.errors import UserError
from diagrade.images.picture import Picture
from diagrade.models.local.families import family_of
from diagrade.models.protocol import Request, Turn
from diagrade.models.settings import LocalSettings
from tests.models.local.cases import ONE, load, written
from tests.tiny import FAMILIES, QWEN_IMAGE, QWEN_TEMPLATE

FEW_SHOT = Request((ONE,), "Second?", 40, brief=True, history=(Turn((ONE,), "First?", "Red"),))
VICUNA = (
    "A chat between a curious user and an artificial intelligence assistant. The assistant gives "
    "helpful, detailed, and polite answers to the user's questions. "
    "USER: <image>\nFirst? ASSISTANT: Red</s>USER: <image>\nSecond? ASSISTANT:"
)
CHATML = (
    "<|im_start|>user\n{0}First?<|im_end|>\n<|im_start|>assistant\nRed<|im_end|>\n"
    "<|im_start|>user\n{0}Second?<|im_end|>\n<|im_start|>assistant\n"
)
PROMPTS = {
    "llava": VICUNA,
    "llava_next": VICUNA,
    "qwen2_5_vl": "<|im_start|>system\nHelp.<|im_end|>\n" + CHATML.format(QWEN_IMAGE),
    "llava_onevision": (
        "<|im_start|>system\nYou are a helpful assistant.<|im_end|>\n" + CHATML.format("<image>\n")
    ),
    "internvl": (
        "<|im_start|>system\n你是书生·万象，英文名是InternVL，是由上海人工智能实验室、清华大学"
        "及多家合作单位联合开发的多模态大语言模型。<|im_end|>\n" + CHATML.format("<IMG_CONTEXT>\n")
    ),
}


def marked(height, width, corner=None):
    pixels, side = np.full((height, width, 3), 255, np.uint8), max(height, width) // 16
    if corner:
        pixels[:: corner[0], :: corner[1]][:side, :side] = 0
    return Picture.of(pixels)


def encoder_input(backbone, picture):
    """What the first layer of the vision encoder gets when the model is asked."""
    layers = (torch.nn.Conv2d, torch.nn.Conv3d)
    first = next(module for module in backbone.network.modules() if isinstance(module, layers))
    got = []
    with first.register_forward_pre_hook(lambda _, inputs: got.append(inputs[0].clone())):
        written(backbone, [Request((picture,), "?", 1)])
    return got[0]


@pytest.mark.parametrize("shape", [(48, 192), (192, 48)])
@pytest.mark.parametrize("fast_path", [True, False])
@pytest.mark.parametrize("family", [*FAMILIES, "llava_next"])
def test_a_mark_in_each_corner_reaches_the_vision_encoder(tiny, family, fast_path, shape):
    backbone = load(tiny(family), fast_path=fast_path)
    blank = encoder_input(backbone, marked(*shape))
    for corner in [(1, 1), (1, -1), (-1, 1), (-1, -1)]:
        assert (blank - encoder_input(backbone, marked(*shape, corner))).max() > 1


def test_llava_gets_the_picture_in_the_middle_of_the_mean_colour(tiny_llava):
    (pixels,) = encoder_input(load(tiny_llava), marked(16, 32))
    assert pixels[:, :8].abs().max() < 0.02  # The mean colour is 0 once it is normalised.
    assert pixels[:, 24:].abs().max() < 0.02
    assert pixels[:, 8:24].min() > 1.5


def test_a_processor_that_also_cuts_a_margin_off_a_square_keeps_the_corners(tiny_llava, tmp_path):
    folder = shutil.copytree(tiny_llava, tmp_path / "model")
    processor = AutoProcessor.from_pretrained(folder)
    processor.image_processor.size = {"shortest_edge": 48}
    processor.save_pretrained(folder)
    backbone = load(str(folder))
    blank = encoder_input(backbone, marked(96, 96))
    assert (blank - encoder_input(backbone, marked(96, 96, (-1, -1)))).max() > 1


@pytest.mark.parametrize("family", PROMPTS)
def test_a_few_shot_prompt_is_in_the_authors_format(tiny, family):
    assert load(tiny(family)).prompter.text(FEW_SHOT) == PROMPTS[family]


GEMMA = (
    "<bos><start_of_turn>user\n<start_of_image>First?<end_of_turn>\n"
    "<start_of_turn>model\nRed<end_of_turn>\n"
    "<start_of_turn>user\n<start_of_image>Second?<end_of_turn>\n<start_of_turn>model\n"
)
NO_THOUGHT = CHATML.format(QWEN_IMAGE) + "<think>\n\n</think>\n\n"


@pytest.mark.parametrize(
    ("model", "template", "prompt", "end"),
    [
        ("gemma3", "gemma3", GEMMA, "<end_of_turn>"),
        ("qwen3_vl", "qwen3_vl", CHATML.format(QWEN_IMAGE), "<|im_end|>"),
        ("qwen3_5", "qwen3_5_think", NO_THOUGHT, "<|im_end|>"),
        ("qwen3_5", "qwen3_5_nothink", NO_THOUGHT, "<|im_end|>"),
    ],
    ids=lambda value: value[:15],
)
def test_the_published_templates_give_the_authors_format(
    tiny, tmp_path, model, template, prompt, end
):
    """TRL keeps copies of them."""
    published = Path(find_spec("trl").origin).with_name("chat_templates") / f"{template}.jinja"
    folder = shutil.copytree(tiny(model), tmp_path / "model")
    shutil.copy(published, folder / "chat_template.jinja")
    backbone = load(str(folder))
    decode = backbone.spec.processor.tokenizer.decode
    assert backbone.prompter.text(FEW_SHOT) == prompt
    assert decode(backbone.prompter.reply_ids("Red")) == f"Red{end}"
    assert decode(backbone.prompter.rows([FEW_SHOT])["input_ids"][0]).count("<bos>") <= 1
    if prompt == NO_THOUGHT:
        assert load(str(folder), thinking=True).prompter.text(FEW_SHOT).endswith("t\n<think>\n")


def test_what_decides_a_prompt_is_in_the_runs_identity(tiny_llava, tiny_model):
    keys = ("local.system_prompt", "local.pad_to_square", "local.thinking")

    def values(model, **settings):
        return [load(model, **settings).spec.identity()[key] for key in keys]

    assert values(tiny_llava) == [VICUNA.partition(" USER")[0], True, None]
    assert values(tiny_llava, system_prompt="", pad_to_square=False) == [None] * 3
    assert values(tiny_model) == [None] * 3


def test_a_system_prompt_of_ones_own(tiny_llava, tiny_model):
    for model, start in ((tiny_llava, "Be brief. USER: "), (tiny_model, "<s>system: Be brief.<")):
        assert load(model, system_prompt="Be brief.").prompter.text(FEW_SHOT).startswith(start)


def reply_of(model, script, **settings):
    """The reply of a model that is made to write `script`, whatever it is asked."""
    backbone = load(model, **settings)
    del backbone.prompter.decode
    tokens = iter(backbone.spec.processor.tokenizer.encode(script, add_special_tokens=False))

    def force(_, __, logits):
        forced = torch.zeros_like(logits)
        forced[..., next(tokens)] = 10
        return forced

    backbone.network.get_output_embeddings().register_forward_hook(force)
    return written(backbone, [replace(FEW_SHOT, history=())])[0]


@pytest.fixture
def _no_guesses(monkeypatch):
    monkeypatch.setattr("diagrade.models.local.pack_decoding.draft", lambda *_: [])


@pytest.mark.usefixtures("_no_guesses")
@pytest.mark.parametrize("fast_path", [True, False])
@pytest.mark.parametrize(
    ("family", "script"),
    [
        ("llava", "Red</s>"),
        ("llava", "Red USER:"),
        ("instructblip", "Red\nQuestion:"),
        ("qwen2_5_vl", "Red<|im_end|>"),
        ("idefics3", "Red<end_of_utterance>"),
        ("gemma3", "Red<end_of_turn>"),
        ("llava_onevision", "Red<|im_end|>"),
    ],
)
def test_a_reply_stops_at_the_end_of_its_turn(tiny, family, script, fast_path):
    reply = reply_of(tiny(family), script, fast_path=fast_path)  # One more step would raise.
    assert (reply.text, reply.cut_off) == ("Red", False)


@pytest.fixture
def with_template(tiny, tmp_path):
    def make(template, marks=()):
        folder = Path(shutil.copytree(tiny("qwen2_5_vl"), tmp_path / "model"))
        (folder / "chat_template.jinja").write_text(template)
        for name in ("tokenizer.json", "tokenizer_config.json"):  # These take unused tokens' ids.
            text = (folder / name).read_text()
            for unused, mark in zip(("<|video_pad|>",), marks, strict=False):
                text = text.replace(unused, mark)
            (folder / name).write_text(text)
        return str(folder)

    return make


@pytest.mark.usefixtures("_no_guesses")
def test_the_templates_end_of_turn_stops_a_reply_though_no_config_names_it(with_template):
    model = with_template(QWEN_TEMPLATE.replace("<|im_end|>", "<end_of_turn>"), ["<end_of_turn>"])
    assert reply_of(model, "Red<end_of_turn>").text == "Red"
    backbone = load(model)
    taught = backbone.spec.processor.tokenizer.decode(backbone.prompter.reply_ids("Red"))
    assert taught.strip() == "Red<end_of_turn>"


THINKERS = {
    "a switch": "{{ '<think>\n\n</think>\n\n' if enable_thinking is false else '<think>\n' }}",
    "another switch": "{% if thinking is defined and not thinking %}{{ '<think>\n\n</think>\n\n' }}"
    "{% else %}{{ '<think>\n' }}{% endif %}",
    "no switch": "{{ '<think>\n' }}",
}


def thinker(kind):
    return QWEN_TEMPLATE + "{% if add_generation_prompt %}" + THINKERS[kind] + "{% endif %}"


@pytest.mark.usefixtures("_no_guesses")
@pytest.mark.parametrize("kind", THINKERS)
def test_thinking_is_off_unless_it_is_asked_for(with_template, kind):
    model = with_template(thinker(kind), ["</think>"])
    off, on = load(model), load(model, thinking=True)
    assert off.prompter.text(FEW_SHOT).endswith("assistant\n<think>\n\n</think>\n\n")
    assert on.prompter.text(FEW_SHOT).endswith("assistant\n<think>\n")
    assert [each.spec.identity()["local.thinking"] for each in (off, on)] == [False, True]
    assert reply_of(model, "Red<|im_end|>").text == "Red"
    # The reader needs both tags: one is in the prompt, and the other is a special token.
    thought = reply_of(model, "Blue?</think>Red<|im_end|>", thinking=True)
    assert thought.text == "<think>\nBlue?</think>Red"


def test_a_model_that_opens_its_own_thought_is_made_to_answer(tiny, with_template):
    family = family_of(Glm4vConfig())
    off, on = (load(tiny("qwen2_5_vl"), family=family, thinking=on) for on in (False, True))
    assert off.prompter.text(FEW_SHOT).endswith("assistant\n<think></think><answer>")
    assert on.prompter.text(FEW_SHOT).endswith("assistant\n")
    assert [each.spec.identity()["local.thinking"] for each in (off, on)] == [False, True]
    later = load(with_template(thinker("a switch")), family=family)
    assert later.prompter.text(FEW_SHOT).endswith("assistant\n<think>\n\n</think>\n\n")
    with pytest.raises(UserError, match="scored as the model's thought"):
        written(on, [Request((), "?", continuations=["A"])])


def test_a_thought_is_closed_as_the_template_closes_an_empty_one(with_template):
    turn = "{{ '<think></think>' if message['role'] == 'assistant' }}{% for part"
    template = (
        QWEN_TEMPLATE.replace("{% for part", turn) + "{{ '<think>' if add_generation_prompt }}"
    )
    assert load(with_template(template)).prompter.text(FEW_SHOT).endswith("\n<think></think>")


@pytest.mark.parametrize("content", ["message.content", "'' + message.content"])
def test_a_template_that_takes_parts_only_from_the_user_gets_strings(with_template, content):
    branch = "{% if message.role != 'user' %}{{ " + content + " }}{% else %}{% for part"
    template = QWEN_TEMPLATE.replace("{% for part", branch)
    backbone = load(with_template(template.replace("{% endfor %}", "{% endfor %}{% endif %}", 1)))
    assert backbone.prompter.text(FEW_SHOT) == PROMPTS["qwen2_5_vl"]
    assert "system\nBe brief.<" in backbone.prompter.text(replace(FEW_SHOT, system="Be brief."))
    taught = backbone.spec.processor.tokenizer.decode(backbone.prompter.reply_ids("Red"))
    assert taught == "Red<|im_end|>"


def test_a_variable_that_only_has_a_switchs_name_is_no_thinking_mode(with_template):
    template = "{% set thinking = '' %}{% if thinking %}?{% endif %}" + QWEN_TEMPLATE
    assert load(with_template(template)).spec.identity()["local.thinking"] is None


def test_a_requests_system_prompt_replaces_the_models(tiny_llava, tiny_model):
    def prompt(model, system):
        return load(model).prompter.text(replace(FEW_SHOT, system=system))

    assert prompt(tiny_llava, "No <image>.").startswith("No < image>. USER: ")
    assert prompt(tiny_llava, "").startswith("USER: ")
    assert prompt(tiny_model, "Be brief.").startswith("<s>system: Be brief.<")


@pytest.mark.parametrize("instead", ["", "{{ raise_exception('No such role') }}"])
def test_a_system_prompt_that_a_template_cannot_take_is_refused(with_template, instead):
    loop = "{% for message in messages %}"
    template = QWEN_TEMPLATE.replace(
        loop, "{% for message in messages if message.role != 'system' %}"
    )
    model = with_template(
        "{% if messages[0].role == 'system' %}" + instead + "{% endif %}" + template
    )
    with pytest.raises(UserError, match="takes no system prompt"):
        load(model).prompter.text(replace(FEW_SHOT, system="Be brief."))


def test_a_reply_start_is_refused_with_thinking():
    with pytest.raises(UserError, match="begin the model's thought"):
        LocalSettings(thinking=True, reply_start="Answer:")
