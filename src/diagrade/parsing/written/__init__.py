"""Reading the graph that a model wrote, with its chatter, its slips, and perhaps no ending."""

from diagrade.diagram.graph import Diagram
from diagrade.parsing.written.json_graph import read_json
from diagrade.parsing.written.mermaid_graph import read_mermaid


def read_graph(text: str) -> Diagram:
    """The graph in a reply, as JSON or as Mermaid. It is empty if there is none."""
    as_json = read_json(text)
    return as_json if as_json.nodes else read_mermaid(text)
