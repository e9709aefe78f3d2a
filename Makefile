HOST ?= 127.0.0.1
PORT ?= 8000
PYTHON ?= python3
PLATFORM ?= x86_64-3.11
VENV ?= .venv
BIN := $(VENV)/bin
BIOME := npx --yes @biomejs/biome@2.6.11
CLUSTER_TESTS := tests/accounts tests/khouki_site tests/games/test_ratings.py
CLUSTER_TESTS += $(addprefix tests/games/,about chat climbing demo figures friends inbox live lobby matches moderation push puzzles review rooms slow tournaments)
CLUSTER_TESTS += tests/browser/test_friends.py::test_the_same_with_each_player_on_another_worker
CLUSTER_TESTS += tests/browser/test_room.py::test_an_evening_from_one_link
# These move the clock, which Redis does not follow.
CLUSTER_TESTS += --ignore tests/accounts/test_guard.py

.PHONY: run dev demo test test-quick test-cluster test-install lint wheels bundle format bench exports messages screenshot

run: $(VENV)/.site
	$(BIN)/python manage.py serve --host $(HOST) --port $(PORT)

dev: $(VENV)/.dev
	KHOUKI_DEBUG=true $(BIN)/python manage.py runserver $(HOST):$(PORT)

demo: $(VENV)/.site
	KHOUKI_DATA_DIR=var/demo DATABASE_URL= REDIS_URL= $(BIN)/python manage.py demo --host $(HOST) --port $(PORT)

test: $(VENV)/.dev
	$(BIN)/pytest --numprocesses auto $(ARGS)

test-quick: $(VENV)/.dev
	$(BIN)/pytest --numprocesses auto -m "not server" $(ARGS)

# The same services and sockets, on private instances of PostgreSQL and Redis.
test-cluster: $(VENV)/.dev
	KHOUKI_TEST_CLUSTER=1 $(BIN)/pytest --numprocesses auto $(or $(ARGS),$(CLUSTER_TESTS))

# The installer, as root, in clean Debian machines. docs/development.md says what it needs.
test-install: $(VENV)/.dev
	$(BIN)/pytest $(or $(ARGS),tests/install/installing.py)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/djlint templates --lint
	$(BIN)/python tools/catalogue.py check
	shellcheck deploy/install
	$(BIOME) check --error-on-warnings
	@# Biome leaves a line too long when it cannot wrap it.
	! LC_ALL=C.UTF-8 grep -rnE '.{121}' static/css static/js

wheels: $(VENV)/.dev
	$(BIN)/python tools/platforms.py wheels

bundle: $(VENV)/.dev
	$(BIN)/python -m tools.bundle $(PLATFORM) dist

format: $(VENV)/.dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(BIOME) check --write

bench: $(VENV)/.dev
	$(BIN)/python -m tests.benchmarks $(ARGS)

screenshot: $(VENV)/.dev
	$(BIN)/pytest tests/browser/screenshot.py

exports: $(VENV)/.dev
	$(BIN)/python manage.py export_offline

messages: $(VENV)/.dev
	$(BIN)/python tools/catalogue.py extract
	$(BIN)/python tools/catalogue.py compile

$(BIN)/pip:
	@$(PYTHON) tools/platforms.py here
	$(PYTHON) -m venv $(VENV)

$(VENV)/.site: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Khouki's packages into $(VENV). The first time, this takes a minute or two."
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[cluster,dev]'
	touch $@ $(VENV)/.site
