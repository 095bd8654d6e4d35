# After `make demo`: GRPO on ten of its training pictures, rewarded by triple F1.
out: runs/demo/grpo
adapter: runs/demo/train
where: {language: en, layout: vertical, nodes: 8}
objective: {name: grpo, init_args: {learns_from: graphs, max_new_tokens: 64}}
optim: {lr: 2e-4, questions_per_step: 1, schedule: constant}
trainer: {max_epochs: 4, limit_val_batches: 0}
eval: {every_n_steps: 0}
