import pytest

from diagrade.diagram.graph import Diagram, Node
from diagrade.diagram.transcript import read_transcript, transcript_lines
from diagrade.errors import UserError
from diagrade.limits import Limits
from diagrade.models.protocol import Reply
from diagrade.models.wrappers import AskingAgain, CappedModel, Caps
from diagrade.parsing.model import JSON_PROMPT, JsonParser, ModelParser, NodeByNodeParser
from diagrade.parsing.parsers import SourceParser
from diagrade.parsing.transcribed import read_transcribed
from diagrade.parsing.written import read_graph
from diagrade.questions.prompts import LIST_NODES, TRANSCRIBE, edges_prompt, lines_reply
from tests.fakes import ScriptedModel, picture
from tests.parsing.sketch import triples

NODES = '"nodes": [{"id": "a", "label": "Paid?"}, {"id": "b", "label": "Ship {it}"}]'
EDGE = '{"source": "a", "target": "b", "label": "Yes"}'
SAME_GRAPH = {
    "json": f'{{{NODES}, "edges": [{EDGE}]}}',
    "chatter": f'Here\'s the graph:\n```json\n{{{NODES}, "edges": [{EDGE},]}}\n```\nAnything else?',
    "edges first": f'{{"edges": [{EDGE}], {NODES}}}',
    "looping, cut off": f'{{{NODES}, "edges": [{EDGE}, {EDGE}, {{"source": "b", "tar',
    "python": "{'nodes': [{id: 1, text: 'Paid?'}, "
    '{id: 2, text: "Ship {it}"}], '
    "'edges': [{'from': 1, 'to': 2, 'label': 'Yes'}]}",
    "by label": f'{{{NODES}, "edges": [{{"from": "paid?", "to": "Ship {{it}}", "label": "Yes"}}]}}',
    "bare names": '{"nodes": ["Paid?"], '
    '"edges": [{"source": "Paid?", "target": "Ship {it}", "label": "Yes"}]}',
    "mermaid": '```mermaid\nflowchart TD\n  a{Paid?} -->|Yes| b["Ship {it}"]\n  class a red\n```',
    "one line": 'graph LR; a{"Paid?"} -- Yes --> b; b["Ship<br/>{it}"];',
}


@pytest.mark.parametrize("kind", SAME_GRAPH)
def test_every_way_of_writing_a_graph_reads_the_same(kind):
    diagram = read_graph(SAME_GRAPH[kind])
    assert triples(diagram) == {("Paid?", "Yes", "Ship {it}")}
    assert (len(diagram.nodes), len(diagram.edges)) == (2, 1)
    assert read_transcribed(Reply(SAME_GRAPH[kind])) == diagram


def test_mermaid_chains_fans_and_shapes():
    diagram = read_graph("A([Go]) --> B[/Read/] & C{Ok} -.-> D\nD --- A")
    assert [(edge.source, edge.target) for edge in diagram.edges] == [
        tuple(pair) for pair in ("AB", "AC", "BD", "CD", "DA")
    ]
    assert [node.shape for node in diagram.nodes] == ["terminal", "parallelogram", "diamond", "box"]


def test_half_a_character_in_json_is_replaced():
    assert read_graph('{"nodes": ["a\\ud800"]}').nodes == (Node("a?", "a?"),)


def test_json_gives_the_category_and_shapes():
    diagram = read_graph('{"category": "Hierarchy", "nodes": [{"id": "x", "shape": "decision"}]}')
    assert diagram == Diagram((Node("x", "x", "diamond"),), category="hierarchy")


@pytest.mark.parametrize(
    "reply",
    ["", "Sorry (really), it's a photo.", '{"nodes": [], "edges": []}', "{" * 3000, JSON_PROMPT],
)
def test_nothing_is_made_up_from_a_reply_without_a_graph(reply):
    assert read_graph(reply) == read_transcribed(Reply(reply)) == Diagram()


LINES = ("Order received -> In stock?", "In stock? -> [Yes] Ship it; [No] Reorder", "Legend")
TRANSCRIPTS = {
    "as trained": "flowchart\n {}\n {}\n {}",
    "indented bullets": "flowchart\n - {}\n - {}\n - {}",
    "plain": "Answer: Flowchart\r\n{}\r\n{}\r\n{}\r\n",
    "prose": "Sure! Here it is, as Source -> Target:\n{}\n{}\n{}\n\nAnything else?",
    "bullets": "**Diagram type:** Flowchart\n\n- {}\n- **{}**\n* `{}`\nI hope that this helps.",
    "numbers": "### Flowchart\n1. {}\n2. {}\n3. {}\n\nNote: Reorder -> Ship it isn't drawn.",
    "fenced": "It is a flow chart.\n```text\n{}\n{}\n{}\n```\nThat is all",
    "spaced": "Flowchart\n\n{}\n\n{}\n{}",
    "thought": "<think>Perhaps A -> B</think>\nflowchart\n{}\n{}\n{}",
}


@pytest.mark.parametrize("arrow", ["->", "-->", "→"])
@pytest.mark.parametrize("kind", TRANSCRIPTS)
def test_what_surrounds_a_transcript_is_no_node(kind, arrow):
    text = TRANSCRIPTS[kind].format(*(line.replace("->", arrow) for line in LINES))
    assert read_transcribed(Reply(text)) == read_transcript(LINES)


@pytest.mark.parametrize(
    "reply",
    [
        "A -> B\nB -> [Yes] -> C; [No] D",
        "A --> B\nB --[Yes]--> C\nB -[No]-> D",
        "A → [arrow text] B\nB → [Yes] C; B → [No] D",
        "A -> [no label] -> B; B -> [Yes] C; [No] D",
    ],
)
def test_a_chat_models_own_way_with_arrows_gives_the_same_edges(reply):
    expected = read_transcript(["A -> B", "B -> [Yes] C; [No] D"])
    assert read_transcribed(Reply(f"Flowchart\n{reply}")) == expected


@pytest.mark.parametrize(
    "reply",
    ["graph TD;\n  A-->B;\n  C-->D;", "graph RL; A-->B; C-->D", "flowchart BT\nA --> B\nC --> D"],
)
def test_mermaid_is_known_by_its_header_alone(reply):
    diagram = read_transcribed(Reply(reply))
    assert (len(diagram.nodes), triples(diagram)) == (4, {("A", "", "B"), ("C", "", "D")})


@pytest.mark.parametrize(
    ("written", "category"), [("hierarchy", "hierarchy"), ("flow chart", "flowchart")]
)
def test_a_label_that_reads_like_prose_or_markup_is_kept_in_a_transcript(written, category):
    lines = (
        "1. Plan: -> a **b** c; [Think] f(x)",
        "Do it all again.",
        "Tree",
        "Type: A",
    )
    assert transcript_lines(read_transcribed(Reply(lines_reply((written, *lines))))) == (
        category,
        *lines,
    )


@pytest.mark.parametrize(
    ("opening", "category"),
    [("Fishbone diagram", "fishbone"), ("This is an org chart:", "hierarchy"), ("", "flowchart")],
)
def test_a_transcripts_category_may_be_in_a_sentence(opening, category):
    assert read_transcribed(Reply(f"{opening}\nDig -> Plant a tree")).category == category


@pytest.mark.parametrize(
    ("ending", "whole"),
    [
        ("B -> [Yes] C; [No] Reor", "B -> [Yes] C"),
        ("B -> [Ye", ""),
        ("Reor", ""),
        ("B -> C\n", "B -> C"),
    ],
)
def test_a_transcript_that_is_cut_off_loses_its_unfinished_label(ending, whole):
    reply = Reply(f"flowchart\n A -> B\n {ending}", cut_off=True)
    assert read_transcribed(reply) == read_transcript(["A -> B", whole])


def test_node_by_node_asks_all_edges_at_once_and_snaps_their_targets():
    leads = {
        "Order received": "In stok?",
        "In stock?": "In stock? -> [Yes] Step 1; [No] Step 2",
        "Step 1": "- Step 1 #2\n- order received",
        "Step 1 #2": "None.",
    }
    script = {edges_prompt(name): reply for name, reply in leads.items()}
    script[LIST_NODES] = lines_reply(("flowchart", *leads, "Step 1"))
    model = ScriptedModel(lambda request: script[request.text])
    first, second = NodeByNodeParser().parse_all(model, [picture(1), picture(2)])
    assert [r.text for r in model.requests] == [LIST_NODES] * 2 + [*map(edges_prompt, leads)] * 2
    assert all(request.brief for request in model.requests)
    assert first == second
    assert len(first.replies) == 5
    assert transcript_lines(first.diagram)[1:] == (
        "Order received -> In stock?",
        "In stock? -> [Yes] Step 1; [No] Step 2",
        "Step 1 -> Order received; Step 1 #2",
    )


def test_node_by_node_asks_again_for_edges_that_a_short_cap_cut_off():
    class Short:
        def generate(self, requests):
            return [self.reply(r.text, r.max_new_tokens == 2) for r in requests]

        def reply(self, text, short):
            if text == edges_prompt("A"):
                return Reply("B; C"[: 3 if short else None], cut_off=short)
            return Reply("hierarchy\n A\n B\n C" if text == LIST_NODES else "none")

    caps = Caps(short=2)
    parse = NodeByNodeParser().parse(AskingAgain(CappedModel(Short(), caps), caps), picture())
    assert transcript_lines(parse.diagram) == ("hierarchy", "A -> B; C")


@pytest.mark.parametrize("reply", ["", "I'm sorry, but this is a photo of a cat."])
def test_node_by_node_asks_no_more_of_a_picture_without_nodes(reply):
    model = ScriptedModel(reply)
    assert NodeByNodeParser().parse(model, picture()).diagram == Diagram()
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("parser", "prompt", "brief"),
    [(ModelParser, TRANSCRIBE, True), (JsonParser, JSON_PROMPT, False)],
)
def test_the_model_parser_asks_once_and_keeps_the_reply(parser, prompt, brief):
    model = ScriptedModel(SAME_GRAPH["json"])
    parse = parser().parse(model, picture())
    assert [(r.images, r.text, r.brief) for r in model.requests] == [((picture(),), prompt, brief)]
    assert [reply.text for reply in parse.replies] == [SAME_GRAPH["json"]]
    assert len(parse.diagram.edges) == 1


def test_the_model_parser_refuses_too_many_nodes():
    with pytest.raises(UserError, match="graph_nodes"):
        ModelParser(Limits(graph_nodes=1)).parse(ScriptedModel(SAME_GRAPH["json"]), picture())


def test_the_source_parser_finds_the_graph_of_a_resized_view():
    graph = Diagram((Node("a", "Start"),))
    parser = SourceParser({picture().digest: graph}.__getitem__)
    assert parser.parse(ScriptedModel(), picture().capped(32)).diagram is graph
