STUDY ?= sample
CORES ?= all
ENV := .conda
PEERS := .conda-peers
RUN := PATH="$(CURDIR)/$(ENV)/bin:$$PATH"
CONFIG = --config study="$(STUDY)" $(if $(DATA),data_dir="$(DATA)")
PYTEST = $(RUN) $(if $(DATA),TASTENET_DATA="$(DATA)") python -m pytest

.PHONY: paper original records bench publish verify test test-slow lint

paper: $(ENV)/ready
	$(RUN) tastenet run --cores $(CORES) $(CONFIG)

original: override STUDY = original
original: $(ENV)/ready
	$(RUN) tastenet run --cores $(CORES) $(CONFIG)
	@cat results/original/replication.csv

records publish verify: STUDY = reference

records: $(ENV)/ready $(PEERS)/ready
	$(RUN) tastenet run records --keep-going --cores $(CORES) $(CONFIG)

bench: $(ENV)/ready $(PEERS)/ready
	$(RUN) python -m benchmarks.run --study "$(STUDY)" --cores $(CORES) \
		$(if $(DATA),--data-dir "$(DATA)") $(if $(STAGES),--stages $(STAGES))

publish: records
	$(RUN) tastenet run --cores $(CORES) $(CONFIG)
	$(RUN) python -m tastenet.study.pipeline.publishing publish "$(STUDY)"

verify: $(ENV)/ready
	$(RUN) tastenet run metrics plan --cores $(CORES) $(CONFIG)
	$(RUN) python -m tastenet.study.pipeline.publishing verify "$(STUDY)"

test: lint
	$(PYTEST) -m "not slow" --numprocesses auto --maxprocesses 4 --dist loadfile
	@echo 'The tests that take minutes each were not run: `make test-slow` runs them.'

test-slow: $(ENV)/ready
	$(PYTEST) -m slow

lint: $(ENV)/ready
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) python -m mypy
	$(RUN) snakefmt --check Snakefile workflow
	$(RUN) snakemake --lint

# The marker is written last, so an interrupted install is started again.
$(ENV)/ready: environment.yml pyproject.toml
	scripts/create-environment.sh environment.yml "$(CURDIR)/$(ENV)"
	install -m 755 workflow/snakemake.sh $(ENV)/bin/snakemake
	touch $@

$(PEERS)/ready: benchmarks/environment.yml
	scripts/create-environment.sh benchmarks/environment.yml "$(CURDIR)/$(PEERS)"
	touch $@
