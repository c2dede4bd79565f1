# Every target does its own set-up, under .venvs/.
ENVIRONMENT = python3 tools/environment.py
# Sets $$bin to the programs of the first of Blender 4.5 and 5.3 for which there is a Python.
ONE = blender=$$($(ENVIRONMENT) choose 4.5 5.3) && $(ENVIRONMENT) create $$blender && bin=.venvs/$$blender/bin
# The tests of one file share their scenes, so each file stays on one core.
PYTEST = pytest -q -p no:cacheprovider --numprocesses logical --dist loadfile

# Our arrays are small, and BLAS threads only fight over the cores.
export OPENBLAS_NUM_THREADS = 1

.PHONY: demo test test-all test-windows lint package benchmarks pictures

# At this size it takes about five minutes on two cores with no graphics card.
demo:
	@$(ONE) && $$bin/ava demo goalkeeper --no-video --out out && \
		$$bin/ava explain out/goalkeeper.blend --size 854x480 --out out/goalkeeper.mp4

test:
	@$(ONE) && $$bin/$(PYTEST) $(TESTS)

test-all:
	@$(MAKE) --no-print-directory --keep-going test-4.2 test-4.5 test-5.0 test-5.2 test-5.3

# Under Wine. AVA_WINDOWS_PYTHON may name another program that runs Windows' Python with Blender's module.
test-windows: export AVA_WINDOWS_PYTHON ?= $(CURDIR)/tools/wine_python.py
test-windows:
	@$(ENVIRONMENT) create 4.5 && "$$AVA_WINDOWS_PYTHON" --version
	.venvs/4.5/bin/pytest -q -p no:cacheprovider tests/windows

# One Blender, such as test-4.2. TESTS passes paths or options to pytest.
test-%:
	@$(ENVIRONMENT) create $*
	.venvs/$*/bin/$(PYTEST) $(TESTS)

# mypy names a package after its folder, hence the link.
lint:
	@$(ENVIRONMENT) create lint
	.venvs/lint/bin/ruff check .
	.venvs/lint/bin/ruff format --check --quiet .
	link=$$(mktemp -d) && trap 'rm -r "$$link"' EXIT && ln -s "$$PWD" "$$link/ava_perception" && cd "$$link" && \
		"$(CURDIR)/.venvs/lint/bin/mypy" --config-file "$(CURDIR)/pyproject.toml" --package ava_perception

package:
	@$(ONE) && $$bin/ava package --platform all --platform any --out dist

benchmarks:
	@$(ONE) && for name in acting rooms grips ways own_clips core crowd edits overlays penalties keeper_rigs body_rigs prediction prediction_speed proprioception; do \
		$$bin/python tools/benchmarks/$$name.py || exit; done

pictures:
	@$(ONE) && for script in docs/pictures/make_*.py; do $$bin/python $$script || exit; done
