# What every job of `make demo` shares. Minutes of training suffice only for easy pictures.
data: runs/demo/data
where: {language: en, layout: [top-down, vertical], nodes: <=11}
max_new_tokens: 128
local:
  feature_cache_dir: runs/demo/features
