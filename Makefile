# riskstats: run `make help`. Works with GNU make 3.81, which macOS ships, and newer.

# Only the command line sets a variable: a SIZE or PYTHON that happens to be exported is ignored.
PYTHON := python3
PARAMETERS := SIZE:size MAX_ATTACKERS:max-attackers MAX_DEFENDERS:max-defenders \
	FIXED_ATTACKERS:fixed-attackers FIXED_DEFENDERS:fixed-defenders RULES:rules COMPARE:compare \
	METHOD:method SAMPLES:samples SEED:seed QUANTILES:quantiles FIGURE_FORMAT:figure-format DPI:dpi OUT:out \
	NOTEBOOKS:notebooks CHAPTERS:chapters
_names := $(foreach pair,$(PARAMETERS),$(firstword $(subst :, ,$(pair))))
_given := $(filter-out PYTHON,$(foreach name,$(.VARIABLES),$(if $(findstring command,$(origin $(name))),$(name))))
ifneq ($(filter-out $(_names),$(_given)),)
$(error unknown variable $(filter-out $(_names),$(_given)); choose from $(_names) PYTHON)
endif
ifneq ($(if $(filter report,$(MAKECMDGOALS)),,$(_given)),)
$(error $(_given) can only be given to `make report`)
endif

# Values travel in the environment, so that neither make nor the shell reads quotes or dollars in them.
MAKEOVERRIDES :=
$(foreach name,$(_given),$(eval unexport $(name))$(eval export RISKSTATS_$(name) := $$(value $(name))))
_flags := $(foreach name,$(_given),--$(patsubst $(name):%,%,$(filter $(name):%,$(PARAMETERS)))="$$RISKSTATS_$(name)")

# An active environment is used if this checkout is installed in it, as environment.yml does. Otherwise make
# keeps its own, in .venv, or in .venv-3.13 and so on for a PYTHON= of your choice.
_version := $(shell "$(PYTHON)" -c "import sys; v = sys.version_info; v >= (3, 11) and sys.stdout.write('%d.%d' % v[:2])" 2>/dev/null)
_active := $(shell "$(PYTHON)" -I -c "import os, riskstats; os.path.samefile(riskstats.__path__[0], 'riskstats') and not os.path.relpath(os.sys.prefix).startswith('.venv') and print(1)" 2>/dev/null)
_venv := .venv$(if $(findstring command,$(origin PYTHON)),-$(_version))
_python := $(if $(_active),"$(PYTHON)",$(_venv)/bin/python)
_with = $(if $(_active),,$(_venv)/installed-$(1))

.PHONY: help report test lab notebooks bench _check
.NOTPARALLEL:

help:
	@echo 'make report      build report.html, figures/ and data/'
	@echo 'make test        run ruff, mypy, pytest and nbval'
	@echo 'make lab         open the notebooks in JupyterLab'
	@echo 'make notebooks   refresh the outputs stored in the notebooks'
	@echo 'make bench       measure speed and memory beside the baselines'
	@echo
	@echo 'With a parameter, the report goes to build/, or to the folder OUT:'
	@echo '  make report SIZE=100 OUT=~/risk'
	@echo '  make report SIZE=100 CHAPTERS=heatmaps,ribbons'
	@echo '  make report MAX_ATTACKERS=60 MAX_DEFENDERS=40 FIXED_ATTACKERS=20 FIXED_DEFENDERS=15'
	@echo '  make report RULES=capital+zombies COMPARE=classic QUANTILES=5%,50%,95%'
	@echo '  make report RULES=draws COMPARE=none METHOD=simulated SAMPLES=300 SEED=1'
	@echo '  make report FIGURE_FORMAT=svg DPI=300'
	@echo '  make report NOTEBOOKS=~/my-chapters'
	@echo 'PYTHON=python3.13 chooses the interpreter. See docs/report.md.'

report: _check $(call _with,report)
	@$(_python) -m riskstats report $(if $(_given),$(_flags),--out .)

test: _check $(call _with,test)
	$(_python) -m ruff check .
	$(_python) -m ruff format --check .
	$(_python) -m mypy
	$(_python) -m pytest -n auto --dist loadscope --nbval --nbval-current-env --doctest-modules riskstats tests notebooks/[0-9][0-9]_*.ipynb

# Without --allow-root JupyterLab refuses to start for root, the usual user in a container.
lab: _check $(call _with,lab)
	$(_python) -m jupyterlab --allow-root notebooks

notebooks: _check $(call _with,report)
	@$(_python) -m riskstats.report.refresh

bench: _check $(call _with,bench)
	@$(_python) -m benchmarks

_check:
	@$(if $(_version),,$(error riskstats needs Python 3.11 or newer, which $(PYTHON) is not; choose one with PYTHON=))
	@"$(PYTHON)" -m riskstats.parameters $(_given)

$(_venv)/installed-%: pyproject.toml constraints.txt
	@echo 'Installing pinned packages into $(_venv); this happens once.'
	@test -x $(_venv)/bin/pip || "$(PYTHON)" -m venv $(_venv)
	@$(_python) -m pip install --quiet --disable-pip-version-check -c constraints.txt -e '.$(if $(filter-out report,$*),[$*])'
	@touch $@
