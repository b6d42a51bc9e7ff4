#!/usr/bin/env bash
# Fuzzes each reader, one after the other: run.sh BUILD SECONDS [TARGET...]
# What it learns stays in BUILD/corpus, and an input that breaks a reader goes to BUILD/findings.
set -euo pipefail
here=$(dirname "$0")
build=${1:?usage: run.sh BUILD SECONDS [TARGET...]}
seconds=${2:?usage: run.sh BUILD SECONDS [TARGET...]}
targets=("${@:3}")
((${#targets[@]} > 0)) || targets=(bench bristol aiger graph weights options results case_file)

# AddressSanitizer enforces the limit on memory. libFuzzer would start a thread for it, and a leak
# check that runs while a thread is starting reports that thread's own allocations as leaks.
megabytes=2048
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:hard_rss_limit_mb=$megabytes

for target in "${targets[@]}"; do
  case $target in
    graph) seeds=("$here"/seeds/{graph,bench,bristol,aiger}) ;;
    case_file) seeds=("$here/../cases") ;;
    *) seeds=("$here/seeds/$target") ;;
  esac
  corpus=$build/corpus/$target
  mkdir -p "$corpus" "$build/findings"
  if ! SEED_FOLDER=$corpus "$build/ctest/fuzz/fuzz_$target" "$corpus" "${seeds[@]}" \
    -max_total_time="$seconds" -max_len=8192 -timeout=10 \
    -rss_limit_mb=0 -malloc_limit_mb=$megabytes \
    -dict="$here/words.dict" -artifact_prefix="$build/findings/$target-" 2>"$corpus.log"; then
    # A map of the process's memory would push the cause out of these lines.
    grep -av '^\s0x' "$corpus.log" | tail -n 60 >&2
    exit 1
  fi
  printf '%-10s %s\n' "$target" "$(tail -n 1 "$corpus.log")"
done
