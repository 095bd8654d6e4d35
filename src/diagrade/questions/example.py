"""Rows of files: a question, and a question with its gold answer."""

from collections.abc import Iterable
from dataclasses import replace
from string import ascii_uppercase
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from diagrade.images.picture import Picture
from diagrade.questions.constraints import Constraints
from diagrade.questions.types import Form, Items, Query


class Question(BaseModel):
    """A question on an image file."""

    model_config = ConfigDict(frozen=True)

    image: str = Field(min_length=1)
    question: str = Field(min_length=1)
    form: Form = Form.OPEN
    choices: Items = Field(default=(), max_length=len(ascii_uppercase))
    context: str = ""
    prompt_template: ClassVar[str | None] = None
    """How it is worded. That is a run's setting and no field, so no file can set it."""

    @model_validator(mode="before")
    @classmethod
    def _choices_set_the_form(cls, row: Any) -> Any:
        if isinstance(row, dict) and row.get("choices"):
            return {**row, "form": Form.CHOICE}
        if isinstance(row, dict) and row.get("form") == Form.CHOICE:
            raise ValueError("a row whose 'form' is choice needs 'choices'")
        return row

    def query(self, image: Picture, views: tuple[Picture, ...] = ()) -> Query:
        """The part of this row that a method may see."""
        said = self.question, self.form, self.choices, self.context
        return Query(image, *said, views, prompt_template=self.prompt_template)

    def worded(self, template: str | None) -> Self:
        """This row, to be asked or learnt in a prompt template."""
        if template is None:
            return self
        row = self.model_copy()
        vars(row)["prompt_template"] = template
        return row


class Example(Question):
    """A dataset row. Paths are relative to the dataset folder, and unknown fields are kept."""

    model_config = ConfigDict(frozen=True, extra="allow")

    id: str = Field(min_length=1)
    answer: Items = Field(min_length=1)
    alternatives: tuple[Items, ...] = ()
    """Further acceptable answers. Any one is right, and training learns `answer` alone."""
    constraints: Constraints | None = None
    labels: Items = ()
    """Every node's label, by which scoring tells a comma in a label from one between labels."""
    views: tuple[str, ...] = ()
    view_perturbations: tuple[str, ...] = ()
    view_intensities: tuple[str, ...] = ()
    """The type and the intensity of each of `views`, or "" where it isn't known."""
    diagram: str | None = None
    tolerance: float = Field(default=0.0, ge=0, le=1)
    """How far a number may be from the gold one, as a share of the gold one."""
    json_instruction: str = ""
    """As in a `Query`. The answer must then be the gold one verbatim, as SADU's scorer has it."""
    level: int | None = Field(default=None, ge=1, le=4)
    category: str | None = None
    language: str | None = None
    layout: str | None = None
    domain: str | None = None
    subtopic: str | None = None
    skill: str | None = None
    source: str | None = None

    @model_validator(mode="after")
    def _answer_is_a_choice(self) -> Self:
        for answer in (self.answer, *self.alternatives):
            if not answer:
                raise ValueError("'alternatives' holds an empty answer")
            if self.form is Form.CHOICE and (len(answer) > 1 or answer[0] not in self.choices):
                raise ValueError("'answer' must be the text of one of the 'choices'")
        return self

    @model_validator(mode="after")
    def _each_view_is_described(self) -> Self:
        for name in ("view_perturbations", "view_intensities"):
            if len(getattr(self, name)) not in (0, len(self.views)):
                raise ValueError(f"'{name}' must have one item for each of the 'views'")
        return self

    def query(self, image: Picture, views: tuple[Picture, ...] = ()) -> Query:
        return replace(super().query(image, views), json_instruction=self.json_instruction)

    @property
    def view_cells(self) -> tuple[tuple[str, str], ...]:
        """The type and intensity of each ready-made view."""
        unknown = ("",) * len(self.views)
        kinds, intensities = self.view_perturbations or unknown, self.view_intensities or unknown
        return tuple(zip(kinds, intensities, strict=True))

    def spelt(self, items: Items) -> str:
        """An answer to this question, for a person to read."""
        return self.form.joint.join(items)

    def spelt_gold(self) -> str:
        return " or ".join(map(self.spelt, (self.answer, *self.alternatives)))

    def row(self) -> dict[str, Any]:
        """This example as JSON values, without the fields that don't apply to it."""
        fields = {"id": self.id} | self.model_dump(mode="json")
        return {
            name: value
            for name, value in fields.items()
            if value or name not in type(self).model_fields
        }


def by_image(examples: Iterable[Example]) -> list[list[Example]]:
    """The examples of each image, in the order in which the images first come."""
    groups: dict[str, list[Example]] = {}
    for example in examples:
        groups.setdefault(example.image, []).append(example)
    return list(groups.values())
