import pytest

from diagrade.methods.mcts.labels import abridged, closest, likeness


@pytest.mark.parametrize(
    ("typed", "drawn"),
    [
        ("approve parcel", "Approve the parcel."),
        ("Review Finalcial Statements", "Review financial statements"),
        ("Dose S = 0?", "Does S=0?"),
        ("Call the client", "Ca11 the c1ient"),
        ("Sign up now", "Signup now"),
    ],
)
def test_slips_of_the_hand_and_of_ocr_are_the_same_label(typed, drawn):
    assert likeness(typed, drawn) > 0


@pytest.mark.parametrize(
    ("typed", "drawn"),
    [
        ("Scan purchase order", "Send purchase order"),
        ("Go to step 12", "Go to step 13"),
        ("Follow plan A", "Follow plan B"),
        ("Is the count > 5", "Is the count < 5"),
        ("Set S = S - 1", "Set S = S + 1"),
        ("Customer order approved", "Customer order not approved"),
        ("?", "!"),
    ],
)
def test_another_word_number_or_sign_is_another_label(typed, drawn):
    assert likeness(typed, drawn) == 0


def test_the_exact_label_beats_a_near_one_and_a_tie_names_none():
    assert closest("check filter", ["Check filters", "Check filter"]) == ("Check filter",)
    assert closest("Check the cat", ["Check the car", "Check the cap"]) == ()


def test_an_abridged_label_must_be_most_of_just_one():
    labels = ["Enter email address", "Print the invoice twice", "Print the invoice once"]
    assert abridged("enter email", labels) == ("Enter email address",)
    assert abridged("email", labels) == abridged("Print the invoice", labels) == ()
