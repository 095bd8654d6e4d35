# Repairing, on the questions that benchmarks/amcv_repair.py takes: a view of each type.
data: runs/results/amcv/data
adapter: runs/results/train
reply_cache: runs/results/amcv/replies
methods: [vanilla, amcv_repair]
views: 5
