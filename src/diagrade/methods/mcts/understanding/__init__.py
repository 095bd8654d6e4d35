"""Semantic parsing: from the words of a question to a typed goal, or to a reason for handing over.

`mentions` masks the diagram's labels, `words` glosses the rest as concepts, and `conditions` takes
out the stated branches, which together give a `reading`. The `classifier` scores each of the
`meanings`, `interpret` picks one, and `coverage` refuses it if it ignores part of the question.

Beside that, `compose` reads a question by the rules in `grammar/`, with the `chart` parser.
`paraphrases` offers it the nodes and conditions that `matching` finds in the question's words.
"""
