import pytest

from tests.diagram.pages import arrows, line, plain, read, shape, text

HEAD = shape("Late", 600, 180)
BONES = [
    *(shape("People", 50, 0), line("People", (200, 200), "exitX=0.5;exitY=1")),
    *(shape("Tools", 250, 360), line((300, 360), (400, 200))),
]
TO_HEAD = ["People>Late", "Tools>Late"]


@pytest.mark.parametrize(
    "spine",
    [
        [line((0, 200), "Late")],
        [plain((595, 200), (0, 200))],
        [plain((0, 200), (200, 200)), plain((200, 201), (400, 201)), line((400, 200), "Late")],
        [
            shape(
                "s",
                290,
                -100,
                "shape=singleArrow;direction=north;rotation=90",
                label="",
                size=(20, 600),
            )
        ],
    ],
    ids=["attached", "backward", "in pieces", "block arrow"],
)
def test_causes_lead_toward_the_effect(spine):
    diagram = read(
        *(HEAD, *spine, *BONES, text("A title", 300, -80)),
        *(plain((50, 120), (150, 120)), text("Skill", 30, 120)),
        *(plain((100, 120), (80, 150)), text("Age", 75, 160)),
        line((450, 280), (350, 280), label="Wear"),
    )
    assert diagram.category == "fishbone"
    assert arrows(diagram) == sorted([*TO_HEAD, "Skill>People", "Age>Skill", "Wear>Tools"])
    assert len(diagram.nodes) == 6


def test_a_line_through_a_bone_is_two_causes_and_text_beside_a_bone_is_one():
    diagram = read(
        *(HEAD, line((0, 200), "Late"), *BONES),
        *(plain((80, 120), (220, 120)), text("Left", 60, 120), text("Right", 245, 120)),
        text("Wear", 325, 280),
    )
    assert arrows(diagram) == sorted([*TO_HEAD, "Left>People", "Right>People", "Wear>Tools"])


def test_the_head_may_be_on_the_left_with_its_name_written_over_it():
    cells = [
        shape("head", -200, 100, "triangle", label="", size=(200, 200)),
        text("Late", -120, 200),
    ]
    cells.append(plain((0, 200), (700, 200)))
    for at, name in enumerate("ABC"):
        cells += [
            plain((100 + 200 * at, 200), (180 + 200 * at, 50)),
            text(name, 185 + 200 * at, 35),
        ]
    assert arrows(read(*cells)) == ["A>Late", "B>Late", "C>Late"]


def test_two_arrows_that_join_a_third_are_no_fishbone():
    diagram = read(HEAD, shape("Start", -100, 180), line("Start", "Late"), *BONES)
    assert (diagram.category, arrows(diagram)) == ("flowchart", sorted([*TO_HEAD, "Start>Late"]))


@pytest.mark.parametrize("label", ["", None])
def test_slanted_arrows_between_shapes_in_a_row_are_no_fishbone(label):
    cells = [shape(f"s{at}", 120 * at, 180, label=label) for at in range(5)]
    cells += [shape(f"t{at}", 120 * at - 100, 0, label=label) for at in range(5)]
    cells += [line(f"s{at}", f"s{at + 1}") for at in range(4)]
    diagram = read(*cells, *(line(f"t{at}", f"s{at}") for at in range(5)))
    assert (diagram.category, len(diagram.edges)) == ("flowchart", 9)
