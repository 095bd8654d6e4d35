import pytest

from diagrade.questions.canonical import canonical


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("  Is the  Parcel valid? ", "is the parcel valid"),
        ("Ｐａｙ，ｔｈｅｎ", "paythen"),
        ("Pay, then ship.", "pay then ship"),
        ("42.", "42"),
        ("42%", "42"),
        ("42.0", "42"),
        ("$1,200", "1200"),
        ("100", "100"),
        ("0.0", "0"),
        ("-0", "0"),
        ("−.50", "-0.5"),
        ("Cool to -4.5 degrees.", "cool to -4.5 degrees"),
        ("Over 1,200 units", "over 1200 units"),
        ("x ≥ 5?", "x>=5"),
        ("x != 5", "x!=5"),
        ("25-34", "25 34"),
        ("C++", "c++"),
        ("审核 订单。", "审核订单"),
        ("-", "-"),
    ],
)
def test_canonical(text, expected):
    assert canonical(text) == expected
