PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python
LOCK := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml

.PHONY: demo devnet market install test test-peers bench fuzz lint format docs lock artifacts tools

demo: install
	@rm -rf .demo
	VERIFYME_HOME=.demo $(BIN)/verifyme run --once --config examples/verifyme.toml

devnet: install tools
	$(BIN)/python scripts/devnet.py

market: install tools
	$(BIN)/python scripts/market.py

install: .venv/.runtime

test: lint tools
	scripts/test_contracts.sh
	$(BIN)/pytest -n 2 --dist loadgroup

# Checks against third-party programs that are too heavy for CI. All, or some: make test-peers ONLY="amsterdam cre"
test-peers: .venv/.dev tools
	$(BIN)/pytest $(or $(ONLY:%=tests/peers/test_%.py),tests/peers)

# All of them, or some: make bench ONLY="startup latency"
bench: .venv/.dev tools .tools/first-release/.installed $(if $(filter local_panel,$(or $(ONLY),local_panel)),.tools/torch/.installed)
	$(BIN)/python -m benchmarks $(ONLY)

# Each parser in turn, or some: make fuzz ONLY=replies FUZZ_SECONDS=30. Findings are kept in .fuzz/.
FUZZ_SECONDS ?= 180
fuzz: .venv/.dev
	$(INSTALL) --target .tools/atheris atheris==3.0.0
	for name in $(or $(ONLY),replies challenges claim_files transcripts); do \
		PYTHONPATH=.tools/atheris $(BIN)/python -m fuzz $$name -max_total_time=$(FUZZ_SECONDS) || exit; \
	done

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

format: .venv/.dev
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

# After a change to a command's help or a setting's description.
docs: .venv/.dev
	$(BIN)/python scripts/build_reference.py

# After a change to the Solidity: rebuild what the wheel ships.
artifacts: .venv/.dev tools
	$(BIN)/python scripts/build_artifacts.py

# After a change to the dependencies in pyproject.toml.
lock: $(BIN)/uv
	$(LOCK) --extra dev -o requirements/dev.txt
	$(LOCK) --constraints requirements/dev.txt -o requirements/runtime.txt

tools:
	scripts/install_foundry.sh
	scripts/install_market_contracts.sh

# Release 0.1.0, which some figures are measured against, with the libraries that it pinned.
.tools/first-release/.installed: | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(@D)
	git archive --prefix=source/ 7f447f2 | tar -x -C $(@D)
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(@D)/bin/python -r $(@D)/source/requirements/runtime.txt $(@D)/source
	@touch $@

# What the local panel is timed against. It cannot share .venv, as it needs an older tokenizers.
.tools/torch/.installed: | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(@D)
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(@D)/bin/python torch==2.13.0 transformers==5.27.1
	@touch $@

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "VerifyMe needs Python 3.11 or later. Run: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv==0.13.15

.venv/.runtime .venv/.dev: .venv/.%: requirements/%.txt pyproject.toml | $(BIN)/uv
	$(INSTALL) -r $<
	$(INSTALL) --no-deps --editable .
	@touch $@
