STUDY ?= sample
CORES ?= all
ENV := .conda
CONDA := $(firstword $(foreach tool,micromamba mamba conda,$(if $(shell command -v $(tool)),$(tool))))
RUN := PATH="$(CURDIR)/$(ENV)/bin:$$PATH"
CONFIG = --config study="$(STUDY)" $(if $(DATA),data_dir="$(DATA)")

.PHONY: paper records publish verify test test-slow lint

paper: $(ENV)/ready
	$(RUN) tastenet run --cores $(CORES) $(CONFIG)

records publish verify: STUDY = reference

records: $(ENV)/ready
	$(RUN) tastenet run records --cores $(CORES) $(CONFIG)

publish: records
	$(RUN) tastenet run --cores $(CORES) $(CONFIG)
	$(RUN) python -m tastenet.study.pipeline.publishing publish "$(STUDY)"

verify: $(ENV)/ready
	$(RUN) tastenet run "results/$(STUDY)/metrics.csv" "results/$(STUDY)/plan.json" --cores $(CORES) $(CONFIG)
	$(RUN) python -m tastenet.study.pipeline.publishing verify "$(STUDY)"

test: lint
	$(RUN) python -m pytest -m "not slow"

test-slow: $(ENV)/ready
	$(RUN) python -m pytest -m slow

lint: $(ENV)/ready
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) python -m mypy
	$(RUN) snakefmt --check Snakefile workflow
	$(RUN) snakemake --lint

# The marker is written last, so an interrupted install is started again.
$(ENV)/ready: environment.yml pyproject.toml
	$(if $(CONDA),,$(error Install micromamba, mamba or conda first))
	rm -rf $(ENV)
	$(CONDA) env create --yes --quiet --prefix "$(CURDIR)/$(ENV)" --file environment.yml
	install -m 755 workflow/snakemake.sh $(ENV)/bin/snakemake
	touch $@

PEERS := .conda-peers

.PHONY: bench

bench: $(ENV)/ready $(PEERS)/ready
	$(RUN) python -m benchmarks.run --study "$(STUDY)" --cores $(CORES) \
		$(if $(DATA),--data-dir "$(DATA)") $(if $(STAGES),--stages $(STAGES))

$(PEERS)/ready: benchmarks/environment.yml
	$(if $(CONDA),,$(error Install micromamba, mamba or conda first))
	rm -rf $(PEERS)
	$(CONDA) env create --yes --quiet --prefix "$(CURDIR)/$(PEERS)" --file benchmarks/environment.yml
	touch $@
