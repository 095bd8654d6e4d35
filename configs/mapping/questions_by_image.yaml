# A starting point for RD-Bench's own data, should it be released. The layout is a guess:
#   [{"file_name": "0001.png", "meta": {"type": "Flowchart", "lang": "English"},
#     "qa": [{"level": "L3", "question": "...", "answer": ["...", "..."]}]}]
# Copy this file beside the data, correct the names, and give it as --data. See docs/own-data.md.
benchmark: rdbench-official
files: {train: train.json, test: test.json}
hold_out: {val: 0.05}  # The paper has no val split.
images: images
questions: qa
columns:
  image: file_name
  question: qa.question
  answer: qa.answer
  level: qa.level
  category: meta.type
  language: meta.lang
values:
  category: {Flowchart: flowchart, Hierarchy: hierarchy, Fishbone: fishbone}
  language: {English: en, Chinese: zh}
