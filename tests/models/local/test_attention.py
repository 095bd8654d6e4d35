"""Block-sparse attention equals dense attention, and does less."""

import pytest
import torch
from torch.nn.functional import scaled_dot_product_attention

from diagrade.models.local import attention, loss
from diagrade.models.local.attention import Blocks
from diagrade.models.local.comparison import variant
from diagrade.models.local.packing import pack
from tests.models.local.cases import assert_same_replies, assert_same_training, load, written
from tests.tiny import FAMILIES


def mask_of(questions, prefix=40, length=21):
    sequences = [[0] * prefix + [at] * length for at in range(1, questions + 1)]
    (packed,) = pack(sequences, budget=10**6)
    embedded = torch.zeros(len(packed.tokens), 1)
    step = packed.layout(torch.device("cpu")).step(embedded, 0, len(embedded), None)
    return step.mask()[0, 0]


@pytest.mark.parametrize("group", [1, 3])
@pytest.mark.parametrize(
    ("questions", "rows", "is_cut"),
    [(1, slice(55, None), False), (23, slice(None), True), (23, slice(500, None), True)],
)
def test_blocks_give_the_dense_output_and_gradients(questions, rows, is_cut, group):
    torch.manual_seed(0)
    mask = mask_of(questions)[rows]
    query = torch.randn(len(mask), 2 * group, 8, requires_grad=True)
    key, value = torch.randn(2, mask.shape[1], 2, 8, requires_grad=True)
    blocks = Blocks.of(mask, group)
    assert (blocks.keys is not None) == is_cut
    heads = [each.transpose(0, 1) for each in (query, key, value)]
    dense = scaled_dot_product_attention(*heads, mask, enable_gqa=True, scale=0.3).transpose(0, 1)
    found, slope = blocks.attend(query, key, value, scale=0.3), torch.randn_like(dense)
    torch.testing.assert_close(found, dense)
    torch.testing.assert_close(
        *(torch.autograd.grad(output, (query, key, value), slope) for output in (found, dense))
    )


@pytest.mark.parametrize("copy_cost", [attention._COPY_COST, attention._GPU_COPY_COST])
def test_ten_times_the_questions_are_about_ten_times_the_work(copy_cost, monkeypatch):
    monkeypatch.setattr(attention, "_COPY_COST", copy_cost)
    few, many = (Blocks.of(mask_of(questions), 1).mask.numel() for questions in (23, 230))
    assert many < 13 * few
    assert many < mask_of(230).numel() / 15


@pytest.mark.parametrize("rows", [slice(500, 502), slice(None)])
def test_no_layer_has_to_cast_or_align_the_mask(rows):
    with torch.autocast("cpu", torch.bfloat16):
        mask = Blocks.of(mask_of(23)[rows], 3).mask
    assert mask.dtype == torch.bfloat16
    assert mask.shape[-1] % 16
    assert [stride % 16 for stride in mask.stride()] == [0, 0, 0, 1]


@pytest.fixture
def cut(monkeypatch):
    """Cut even a tiny model's short packs into blocks. Holds how many each call had."""
    counts, attend = [], Blocks.attend

    def counted(blocks, *arguments, **options):
        counts.append(len(blocks.mask))
        return attend(blocks, *arguments, **options)

    monkeypatch.setattr(Blocks, "attend", counted)
    monkeypatch.setattr(attention, "_COPY_COST", 0.5)
    monkeypatch.setattr(attention, "_WORTHWHILE", 1)
    return counts


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_attends_in_blocks_with_the_plain_results(tiny, family, cut, monkeypatch):
    monkeypatch.setattr(loss, "_streams", lambda _: False)  # As on a GPU.
    fast, plain = load(tiny(family)), load(tiny(family), fast_path=False)
    expected = written(plain)
    assert not cut
    assert_same_replies(written(fast), expected)
    assert max(cut) > 1
    cut.clear()
    assert_same_training(fast, plain)
    assert max(cut) > 1


def test_a_mask_too_large_to_repeat_gets_plain_attention(tiny_model, cut, monkeypatch):
    monkeypatch.setattr(attention, "_LARGEST_MASK", 0)
    assert_same_replies(written(load(tiny_model)), written(load(tiny_model, fast_path=False)))
    assert not cut


def test_a_padded_batch_is_still_masked_when_the_network_is_called_directly(tiny_model):
    backbone = load(tiny_model)
    ids, seen = torch.tensor([[5, 6, 7, 8]]), torch.tensor([[0, 1, 1, 1]])
    found = backbone.network(input_ids=ids, attention_mask=seen).logits[:, 1:]
    network = variant(backbone, fast_path=False).network
    assert network.get_decoder().config._attn_implementation == "sdpa"
    torch.testing.assert_close(found, network(input_ids=ids, attention_mask=seen).logits[:, 1:])
