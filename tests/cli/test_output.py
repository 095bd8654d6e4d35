"""What a command shows: its progress, and the one table with which it ends."""

from diagrade.progress import Progress
from diagrade.reporting.tables import Cell, Table
from diagrade.reporting.text import terminal


def test_a_wide_table_loses_no_name_and_splits_no_interval():
    long, figure = "rd_mcts-source-" + "x" * 70, Cell("0.512", "0.010", ("0.401", "0.623"), "†")
    wide = Table("b", ("method", "RS", "LSS", "GCSR"), ((long, *[figure] * 3),), 1)
    lines = terminal(wide, Table("", ("copies", "CA"), (("x", "1"),), 1)).splitlines()
    assert max(map(len, lines)) <= 100
    cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[4:-4]]
    assert "".join(row[0] for row in cells) == long
    assert [row[3] for row in cells[:2]] == ["0.512 ± 0.010", "(0.401 to 0.623)†"]
    assert lines[3].startswith(lines[-2])


def test_chinese_and_many_columns_fit_too():
    header = ("名" * 60, *(f"parameter.{n}" for n in range(12)), "goal")
    shown = terminal(Table("t", header, (("流程图" * 30, *["0.000123456"] * 12, "0.9"),), 1))
    widths = [len(line.encode("gbk")) for line in shown.splitlines()]
    assert max(widths) <= 100
    assert "There is no room for parameter." in shown
    assert " 0.9 |\n" in shown


def test_progress_in_a_log_is_a_few_plain_lines(capsys):
    progress = Progress("Steps", 500, done=100)
    for step in range(400):
        progress.advance(detail=f"loss {step}")
    log = capsys.readouterr().err
    first, *_, last = log.splitlines()
    assert (first[:15], last[:15], last[-9:]) == ("Steps: 100/500 ", "Steps: 500/500 ", "loss 399]")
    assert log.count("\n") < 10
    assert not set(log) & set("\r\x1b")
