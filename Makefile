PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
DIAGRADE := $(BIN)/diagrade

.PHONY: install demo results methods test test-all test-slow test-cluster lint

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "diagrade needs Python 3.11 or newer. Name one, as in: make demo PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@

# Both can be stopped, and the same command goes on. The demo prints only its last table.
demo: JOB = --config configs/demo/data.yaml --config configs/demo
demo: $(INSTALLED)
	$(DIAGRADE) build rdbench --out runs/demo/data --images 1200 >/dev/null
	$(DIAGRADE) train $(JOB)/train.yaml >/dev/null
	$(DIAGRADE) evaluate $(JOB)/test.yaml >/dev/null
	$(DIAGRADE) report runs/demo/train runs/demo/test/* --out runs/demo/report

results methods: JOB = --config configs/results/smolvlm_256m.yaml --config configs/results
results methods: OUT = runs/results
results: $(INSTALLED)
	$(DIAGRADE) build rdbench --out $(OUT)/data --images 1200 --copies '[rewired, relabelled, relabelled_rewired]'
	$(DIAGRADE) train $(JOB)/train_1.yaml
	$(DIAGRADE) train $(JOB)/train_2.yaml
	$(DIAGRADE) evaluate $(JOB)/test.yaml --out $(OUT)/before --methods '[vanilla, blind]'
	$(DIAGRADE) evaluate $(JOB)/test.yaml --out $(OUT)/after --adapter $(OUT)/train --methods '[vanilla, no_image, rd_mcts]'
	$(DIAGRADE) evaluate $(JOB)/other.yaml --out $(OUT)/other --adapter $(OUT)/train
	$(DIAGRADE) report $(OUT)/train $(OUT)/before/* $(OUT)/after/* $(OUT)/other/* --out $(OUT)/report

# With the adapter of `make results`: every method on the same questions, and repairs of damage.
methods: results
	$(DIAGRADE) evaluate $(JOB)/methods.yaml
	for parser in vision model fused; do \
		$(DIAGRADE) evaluate $(JOB)/methods.yaml --methods '[rd_mcts]' --rd_mcts.parser $$parser || exit; \
	done
	$(DIAGRADE) report $(OUT)/methods/* --out $(OUT)/methods_report
	$(BIN)/python benchmarks/methods.py $(OUT)/methods/before $(OUT)/methods/after $(OUT)/methods.png
	$(BIN)/python benchmarks/amcv_repair.py
	$(DIAGRADE) evaluate $(JOB)/amcv.yaml --out $(OUT)/amcv/test --methods '[vanilla, amcv_repair, no_image]'

# One thread a process: torch's threads spin while they wait for a core that another test holds.
test test-slow test-cluster: export OMP_NUM_THREADS = 1
PYTEST := $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

test: $(INSTALLED)
	$(PYTEST) -m 'not slow and not cluster'

# All that `test` leaves out.
test-all: test-slow test-cluster

test-slow: $(INSTALLED)
	$(PYTEST) -m 'slow and not cluster'

# Needs Debian's slurm-wlm and munge. The tests start their own daemons.
test-cluster: $(INSTALLED)
	$(BIN)/python -m pytest -m cluster

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
