#!/usr/bin/env bash
# Installs the Python package as users do, outside the checkout, and runs its tests.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
python=$root/build-python/bin/python
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE=1
pip() { "$python" -m pip "$1" --quiet --no-index --no-deps --no-build-isolation "${@:2}"; }

# A missing library is named, with the way to install it.
if pip wheel -Ccmake.define.LEMMACHECK_WITH_Z3=OFF "git+file://$root" 2>refused.txt; then exit 1; fi
grep -q 'lemmacheck needs Z3' refused.txt
grep -q 'apt-get install' refused.txt

# It is optimised less than a user's, to save time.
pip wheel -Ccmake.define.LEMMACHECK_WERROR=ON -Ccmake.define.CMAKE_CXX_FLAGS_RELEASE=-O1 "$root"
pip install --target from-wheel lemmacheck-*.whl

test -f from-wheel/lemmacheck/_core.pyi
run_tests() { PYTHONPATH=$folder/from-wheel HF_HUB_OFFLINE=1 "$python" -m pytest --quiet -p no:cacheprovider "$@"; }
database=$root/python/tests/test_database.py
run_tests "$database" &
of_the_database=$!
run_tests "$root/python/tests" --ignore "$database"
wait "$of_the_database"
