#!/usr/bin/env bash
# Uses the package as an outside project would, in a scratch folder. Needs a finished build/.
set -euo pipefail
source=$(cd "$(dirname "$0")/.." && pwd)
jobs=$(getconf _NPROCESSORS_ONLN)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "package: $1" >&2
  exit 1
}

# Builds a copy of the example, and checks that only its own tests and flags are there.
try_example() {
  local name=$1
  cp -r "$source/examples/li_et_al" "$name"
  cat >>"$name/CMakeLists.txt" <<'END'
add_executable(plain plain.cpp)
target_link_libraries(plain PRIVATE lemmacheck::lib lemmacheck::generators)
END
  cat >"$name/plain.cpp" <<'END'
#include "generators/graphs.hpp"
#include "lib/construct/cot_compiler.hpp"
#include <rapidcheck.h>
int main() {
  using namespace lemmacheck;
  const Computation c = gen::computation()(rc::Random(1)).value();
  return run(compile_cot(c.graph), c.input, NumberSystem::exact()) != evaluate(c.graph, c.input);
}
END
  cmake -S "$name" -B "$name/build" --log-level=WARNING -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${@:2}"
  cmake --build "$name/build" --parallel "$jobs" >"$name/build.log" || fail "$(tail -n 60 "$name/build.log")"
  "$name/build/plain"
  if grep -e ' -W[a-z]*error' -e ' -Wall' -e '/properties/' "$name/build/compile_commands.json"; then
    fail "$name inherits our flags or our claims"
  fi
  ctest --test-dir "$name/build" --parallel "$jobs" --output-on-failure --no-tests=error
  if ctest --test-dir "$name/build" -N | grep 'Test *#' | grep -v ': li\.'; then
    fail "$name inherits our tests"
  fi
}

cpack --config "$source/build/CPackConfig.cmake" -B packages
mkdir unpacked
tar -xf packages/lemmacheck-*.tar.gz --strip-components=1 -C unpacked
dpkg-deb --extract packages/lemmacheck_*.deb deb
if grep -rlF "$source" unpacked/bin unpacked/lib*/cmake unpacked/include; then
  fail "the package names the source tree"
fi
for header in $(cd unpacked/include/lemmacheck && grep -rhoP '^#include "\K[^"]+' . | sort -u); do
  [[ -f unpacked/include/lemmacheck/$header ]] || fail "$header is included, but not installed"
done

export XDG_STATE_HOME=$scratch/state
for program in unpacked/bin/lemmacheck deb/usr/bin/lemmacheck; do
  "$program" check 'gate.printed*' --json >results.json
  "$program" report results.json -o report.html
done
ls state/lemmacheck/cases/gate.printed_weights_refuted-*.json
echo '{' >unpacked/share/lemmacheck/cases/broken.json
if unpacked/bin/lemmacheck check gate.full 2>/dev/null; then
  fail "the installed program does not read its own pinned cases"
fi

try_example found -DCMAKE_PREFIX_PATH="$scratch/unpacked"

"$source/.ci/check_slips.py" unpacked/include/lemmacheck
python3 "$source/.ci/check_docs.py" --in found "$source/docs/another-paper.md"

# Each of the four files that users copy is a suite on its own.
mkdir copied
cp "$source"/properties/xu_sato/{lemma_b5_retrieval,lemma_b6_selector,lemma_b8_gate,theorem_3_5_induction_step}.cpp copied
cat >copied/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(copied LANGUAGES CXX)
find_package(lemmacheck 0.1 REQUIRED)
enable_testing()
set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
foreach(name lemma_b5_retrieval lemma_b6_selector lemma_b8_gate theorem_3_5_induction_step)
  lemmacheck_add_suite(${name} SOURCES ${name}.cpp)
endforeach()
END
if grep -h '^#include' copied/*.cpp | grep -v '<lemmacheck.hpp>\|<[a-z_]*>' || grep -w detail copied/*.cpp; then
  fail "a file that users copy needs more than <lemmacheck.hpp>"
fi
cmake -S copied -B copied/build --log-level=WARNING -DCMAKE_PREFIX_PATH="$scratch/unpacked"
cmake --build copied/build --parallel "$jobs" >copied/build.log || fail "$(tail -n 60 copied/build.log)"
ctest --test-dir copied/build --parallel "$jobs" --output-on-failure --no-tests=error

# A repository of the working tree, so that changes count before they are committed.
git init --quiet --bare repository.git
(cd "$source" && git ls-files -z --cached --others --exclude-standard) |
  git --git-dir=repository.git --work-tree="$source" update-index --add --remove -z --stdin
git --git-dir=repository.git --work-tree="$source" -c user.name=CI -c user.email=ci@localhost \
  commit --quiet --message 'The working tree'
try_example fetched -DLEMMACHECK_GIT="file://$scratch/repository.git"

# Wildcards in the folder's name, and a generator with several configurations.
git clone --quiet repository.git 'a [b]'
cmake -S 'a [b]' -B 'a [b]/build' -G 'Ninja Multi-Config' --log-level=WARNING >/dev/null
grep -rq lemma_b6_selector 'a [b]/build/CMakeFiles' || fail "a [b] finds no claims"
echo "package: all passed"
