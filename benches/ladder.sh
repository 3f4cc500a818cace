#!/bin/bash
# Times the levels on pairs of values, as Markdown: benches/ladder.sh RELSIEVE RLFAP-FOLDER
set -euo pipefail
program=$1 folder=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Runs relsieve, and prints a Python expression in the fields of its JSON.
figure() {
  local expression=$1
  shift
  "$program" "$@" --json --timeout 60 | python3 -c "
import json, sys
globals().update(json.loads(sys.stdin.readline()))
print($expression, end=' | ')"
}

echo "| seconds at the root | rpc | maxrpc | nsac | r1:3 | rstar:3 | cdc | pc |"
echo "|:--|--:|--:|--:|--:|--:|--:|--:|"
for file in "$folder"/*.xml*; do
  printf '| %s | ' "$(basename "$file")"
  for level in rpc maxrpc nsac r1:3 rstar:3 cdc pc; do
    figure "f'{seconds:.2f}'" propagate "$file" --level "$level"
  done
  echo
done

printf '\nr2:2 on the binary model of a Sudoku, in milliseconds: '
figure "f'{1000 * seconds:.1f}'" propagate "$(dirname "$0")/../instances/sudoku/inkala2012.txt" --model binary --level r2:2

printf '\n\n| microseconds a node | gac | rpc | maxrpc |\n|:--|--:|--:|--:|\n'
for shape in "28 12 270 111" "100 10 400 56" "200 10 400 34"; do
  read -r variables domain constraints tuples <<<"$shape"
  "$program" generate random --arity 2 --variables "$variables" --domain "$domain" \
    --constraints "$constraints" --tuples "$tuples" >"$scratch/random.xml"
  printf '| %s variables, %s constraints | ' "$variables" "$constraints"
  for level in gac rpc maxrpc; do
    figure "f'{1e6 * seconds / (2 * decisions + 1):.1f}'" \
      solve "$scratch/random.xml" --level "$level" --search lex --all --max-failures 20000
  done
  echo
done
