"""Questions in Chinese, with labels quoted and bare."""

import pytest

from tests.methods.mcts.charts import ask, chart

ORDERS = chart(
    """
    开始 > 接收订单
    接收订单 > 有库存？
    有库存？ > 是 > 打包商品
    有库存？ > 否 > 补充库存
    补充库存 > 有库存？
    打包商品 > 发货
    """,
    shapes={"有库存？": "diamond", "开始": "terminal", "发货": "terminal"},
)
ANSWERS = {
    "图里有“打包商品”吗？": "yes",
    "图里有“退还货款”吗？": "no",
    "一共有几个节点？": "6",
    "接收订单之后是什么？": "有库存？",
    "「发货」的前一步是什么？": "打包商品",
    "“发货”的下一步是什么？": "无",
    "“有库存？”是什么类型的节点？": "判断",
    "如果有库存为否，接下来做什么？": "补充库存",
    "从“开始”往前走两步会到哪里？": "有库存？",
    "“打包商品”是否直接指向“发货”？": "yes",
    "“打包商品”是“发货”的下一步吗？": "no",
    "从接收订单到发货最少要几步？": "3",
    "到“打包商品”之前一定要经过哪些节点？": "开始；接收订单；有库存？",
    "去掉“打包商品”后，哪些节点到不了？": "发货",
    "“有库存？”先为“否”、后为“是”时，完整路径是什么？": (
        "开始；接收订单；有库存？；补充库存；有库存？；打包商品；发货"
    ),
}


@pytest.mark.parametrize(("question", "answer"), ANSWERS.items())
def test_the_graph_answers(question, answer):
    found = ask(ORDERS, question)
    assert ("；".join(found.items), found.calls) == (answer, 0)


@pytest.mark.parametrize(
    ("question", "choices"),
    [
        ("“有库存？”属于哪类节点？", ["处理步骤", "判断"]),
        ("有几个判断节点？", ["两个", "一个"]),
        ("从“开始”能到达“发货”吗？", ["否", "是"]),
    ],
)
def test_choices_of_kinds_numbers_and_yes_or_no(question, choices):
    assert ask(ORDERS, question, choices=choices).items == (choices[1],)


@pytest.mark.parametrize(
    "question",
    [
        "为什么要补充库存？",
        "从“开始”到“退还货款”的路径是什么？",
        "从接收订单到退还货款的最短路径是什么？",
        "“打包商品”是什么颜色？",
    ],
)
def test_what_the_graph_does_not_hold_goes_to_the_model(question):
    assert ask(ORDERS, question).source == "evidence"
