EXTRA_DIST += \
    python/pyproject.toml \
    python/src/kickdrift/__init__.py \
    python/src/kickdrift/_arguments.py \
    python/src/kickdrift/_callback.py \
    python/src/kickdrift/_catalog.py \
    python/src/kickdrift/_compile.py \
    python/src/kickdrift/_force.py \
    python/src/kickdrift/_generate.py \
    python/src/kickdrift/_handle.py \
    python/src/kickdrift/_installation.py \
    python/src/kickdrift/_integrate.py \
    python/src/kickdrift/_kernels.py \
    python/src/kickdrift/_library.py \
    python/src/kickdrift/_progress.py \
    python/src/kickdrift/_result.py \
    python/src/kickdrift/_system.py \
    python/src/kickdrift/py.typed \
    python/tests/conftest.py \
    python/tests/test_command.py \
    python/tests/test_forces.py \
    python/tests/test_installation.py \
    python/tests/test_integrate.py \
    python/tests/test_interruption.py \
    python/tests/test_kernels.py \
    python/tests/test_refusals.py \
    python/tests/test_system.py \
    python/tests/install.sh
