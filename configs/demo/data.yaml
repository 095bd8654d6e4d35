# What every job of `make demo` shares. Two minutes of training suffice for one kind of picture
# only: here, English hierarchies with the root on top.
data: runs/demo/data
where: {language: en, layout: vertical, nodes: <=13}
max_new_tokens: 128
local:
  feature_cache_dir: runs/demo/features
