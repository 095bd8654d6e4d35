# Every method on the same questions, before and after fine-tuning.
out: runs/results/methods
where: {language: en, category: [flowchart, hierarchy], nodes: <=8, variant: original}
limit: 80
max_new_tokens: 128
batch_size: 128
reply_cache: runs/results/replies
methods: [vanilla, no_image, blind, likelihood, few_shot, cot, self_consistency, amcv, amcv_repair]
# Fewer views and samples than the papers have, for a CPU's sake.
amcv: {n: 4, stop: all}
self_consistency: {n: 5, reasoning: false}
grid:
  model:
    before: {}
    after: {adapter: runs/results/train}
