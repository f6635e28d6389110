PYTHON ?= python3
BIN := .venv/bin
SYSTEM := $(shell uname -s)-$(shell uname -m)
# Several of the pinned versions have no wheel for an Intel Mac.
PINS := $(if $(filter Darwin-x86_64,$(SYSTEM)),--prefer-binary,--constraint constraints.txt)
# Most modules are never imported. Python compiles the others on first use, unless it may not keep the result.
COMPILING := $(if $(PYTHONDONTWRITEBYTECODE),,--no-compile)
PIP := $(BIN)/python -m pip install --quiet $(COMPILING) $(PINS)
TORCH := $(shell grep '^torch==' constraints.txt)
# On Linux the plain name means the CUDA build: gigabytes that Helix never uses.
CPU_TORCH := $(TORCH)$(if $(filter Linux-%,$(SYSTEM)),+cpu)
HAS_TORCH := $(BIN)/python -m pip list --format=freeze | grep -q '^$(TORCH)'
GET_CPU_TORCH := $(HAS_TORCH) || $(PIP) --no-deps --only-binary torch $(if $(TORCH_INDEX),--index-url '$(TORCH_INDEX)') '$(CPU_TORCH)'
NODE_MODULES := frontend/node_modules/.package-lock.json
SDK_MODULES := sdks/typescript/node_modules/.package-lock.json
DASHBOARD := helix_site/assets/dashboard/index.html
DASHBOARD_SOURCES := $(shell find frontend -type f -not -path '*/node_modules/*' -not -name openapi.json -not -name schema.d.ts)
WORKERS ?= logical
# Left out: what is about text, models, files or processes, and not about the store.
ON_BOTH_BACKENDS := tests/team tests/memory tests/mcp_bridge tests/strands/test_merge.py tests/strands/test_sync.py \
	$(addprefix --ignore=tests/memory/,extraction importers judge llm modelhost redaction) \
	$(addprefix --ignore=tests/mcp_bridge/,connect test_shim.py)

.PHONY: run install full test test-postgres test-clients test-installs lint check format api-types bench wheel pins

run: .venv/.installed $(DASHBOARD)
	$(BIN)/helix
	@$(MAKE) --silent .venv/.full-tried

# pip compiles no editable install, and Python may not be allowed to keep what it compiles at each start.
install: .venv/.installed $(DASHBOARD) .venv/.full-tried
	@$(BIN)/python -m compileall -q helix_site mcp_bridge memory strands sdks/python

full: .venv/.installed
	$(GET_CPU_TORCH)
	$(PIP) --editable '.[full]'

test: install .venv/.dev-installed $(SDK_MODULES)
	$(BIN)/python -m tests.support.provision
	$(BIN)/pytest --numprocesses $(WORKERS) $(ARGS)

# The tests of team strands, and those of the services, recall and MCP again with their stores in Postgres.
test-postgres: install .venv/.dev-installed
	@test -x "$(POSTGRES_BIN)/initdb" || { echo "Set POSTGRES_BIN to the bin folder of a Postgres that has pgvector."; exit 1; }
	$(BIN)/python -m tests.support.provision
	POSTGRES_BIN="$(POSTGRES_BIN)" $(BIN)/pytest --numprocesses $(WORKERS) $(or $(ARGS),$(ON_BOTH_BACKENDS))

test-clients: install .venv/.dev-installed
	$(BIN)/python -m tests.support.provision
	tests/real_clients/run $(ARGS)

test-installs: install .venv/.dev-installed
	$(BIN)/python -m tests.support.provision
	$(BIN)/pytest --verbose tests/installs/check_installs.py $(ARGS)

lint: .venv/.dev-installed api-types $(SDK_MODULES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python manage.py makemigrations --check --dry-run
	npm --prefix frontend run lint
	npm --prefix frontend run typecheck
	npm --prefix sdks/typescript run lint
	npm --prefix sdks/typescript run typecheck

check: lint test

format: .venv/.dev-installed $(NODE_MODULES) $(SDK_MODULES)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	npm --prefix frontend run format
	npm --prefix sdks/typescript run format

# Only the type check reads these, so they are made afresh for it and never committed.
api-types: .venv/.installed $(NODE_MODULES)
	$(BIN)/python manage.py export_openapi_schema --api helix_site.web.api.api --output frontend/src/api/openapi.json
	npm --prefix frontend run api-types

bench: install .venv/.dev-installed
	$(BIN)/python -m benchmarks $(ARGS)

wheel: .venv/.dev-installed
	$(BIN)/python -m build --wheel

pins:
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+cpu$$//' > constraints.txt

.venv/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Helix needs Python 3.11 or newer. Try: make PYTHON=python3.12")'
	test -d .venv || $(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

.venv/.full-tried: .venv/.installed
	@echo 'Adding the `full` extra, which only other local embedding models need.'
	@$(MAKE) --silent full >.venv/full.log 2>&1 || { \
		echo 'Carrying on without `full`: it could not be installed with a CPU build of PyTorch (see .venv/full.log).'; \
		echo 'All else works. docs/install.md says how to add it.'; }
	@touch $@

.venv/.dev-installed: .venv/.full-tried
	$(PIP) --editable '.[postgres,dev]'
	touch $@

$(NODE_MODULES): frontend/package-lock.json
	npm --prefix frontend ci

$(SDK_MODULES): sdks/typescript/package-lock.json
	npm --prefix sdks/typescript ci --ignore-scripts

$(DASHBOARD): $(NODE_MODULES) $(DASHBOARD_SOURCES)
	npm --prefix frontend run build
