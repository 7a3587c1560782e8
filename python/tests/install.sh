#!/usr/bin/env bash
# Installs the package into fresh venvs outside the checkout, from a built wheel and from a git URL, and runs
# it there. The library must be where the loader or pkg-config finds it. The git URL gives the last commit.
set -euo pipefail

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset PYTHONPATH
cd "$scratch"

# install_and_run VENV REQUIREMENT
install_and_run() {
    "$1/bin/pip" install --quiet "$2"
    "$1/bin/python" - <<'END'
import importlib.metadata, math, pathlib, sys
import kickdrift

package = pathlib.Path(kickdrift.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert (package / "py.typed").exists()
assert importlib.metadata.version("kickdrift") == kickdrift.library_version()
result = kickdrift.integrate([[1]], [[0]], forces="spring", dt=0.001, until=1, progress=True)
assert abs(result.x[0, 0] - math.cos(1)) < 1e-6, result.x
END
    echo "installed and ran: $1"
}

python3 -m venv from-wheel
cp -R "$checkout/python" source # a build leaves files beside its source
from-wheel/bin/pip wheel --quiet --no-deps --wheel-dir wheels ./source
install_and_run from-wheel wheels/kickdrift-*.whl

python3 -m venv from-git
git clone --quiet "$checkout" repository # whose path needs no escaping in a URL
install_and_run from-git "git+file://$scratch/repository#subdirectory=python"
