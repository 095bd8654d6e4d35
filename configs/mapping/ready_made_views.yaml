# A starting point for SciDiagram-Robust's own data, should it be released. The layout is a guess:
#   {"qid": 1, "diagram_file": "1.png", "question": "...", "options": {"A": "...", "B": "..."},
#    "answer": "B", "subject": "Physics", "question_type": "multiple-choice",
#    "perturbed": [{"path": "1_3.png", "type": "blur", "severity": 2}]}
# Copy this file beside the data, correct the names, and give it as --data. See docs/own-data.md.
benchmark: scidiagram-official
files: {test: questions.jsonl}
images: images
columns:
  id: qid
  image: diagram_file
  choices: options
  domain: subject
  answer_type: question_type
answers: letter  # A row without options gives its answer as text.
views:
  each: perturbed
  file: perturbed.path
  perturbation: "{perturbed.type}"
  intensity: "{perturbed.severity}"
values:
  perturbation: {noise: gaussian_noise, sp: salt_and_pepper, blur: motion_blur}
  intensity: {1: low, 2: medium, 3: high}
