#!/bin/sh
# Compiles the kernel to PTX 6.0 for sm_60, which the driver compiles for any card from the P100 on. Needs clang-16.
# With --check it changes nothing, and fails unless the committed PTX is what the source gives and ptxas accepts it.
set -eu
cd "$(dirname "$0")"
ptx=src/main/resources/dev/tweetstorm/models/cuda/lstm.ptx

compile() {
  clang-16 -x cuda --cuda-device-only -nocudainc -nocudalib --cuda-path=/nonexistent --cuda-gpu-arch=sm_60 \
    --cuda-feature=+ptx60 -std=c++17 -O3 -Wall -Werror -S -o - src/main/cuda/lstm.cu
}

fresh=$(compile)
if [ "${1:-}" != --check ]; then
  printf '%s\n' "$fresh" >"$ptx"
  exit
fi
if [ "$fresh" != "$(cat "$ptx")" ]; then
  echo "lstm.ptx is not what lstm.cu compiles to; run models/cuda/make-ptx.sh" >&2
  exit 1
fi
for card in sm_75 sm_80 sm_90; do
  ptxas --gpu-name "$card" --warn-on-spills --warn-on-local-memory-usage --warning-as-error -o /dev/null "$ptx"
done
