#!/bin/bash
# Remakes the study's tables and plots: results/make.sh [PART...]
# RELSIEVE names a binary to use in place of a new release build.
set -euo pipefail

if [ -z "${RELSIEVE:-}" ]; then
  cargo build --release --manifest-path "$(dirname "$0")/../Cargo.toml"
fi
program=$(realpath "${RELSIEVE:-$(dirname "$0")/../target/release/relsieve}")
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

relsieve() {
  "$program" "$@"
}

# Runs NAME.toml, and keeps its tables, its summary and the named plots in the folder NAME.
experiment() {
  local name=$1 by=$2 tables=$3
  shift 3
  relsieve run "$name.toml" --out "$scratch/$name"
  relsieve report "$scratch/$name" --by "$by" --tables "$tables" --out "$scratch/$name/report"
  mkdir -p "$name"
  for file in tables.md summary.csv "${@/%/.svg}"; do
    cp "$scratch/$name/report/$file" "$name/"
  done
}

# Prints a command and its output as Markdown.
show() {
  printf '\n```console\n$ relsieve %s\n' "$*"
  relsieve "$@"
  echo '```'
}

engines() (
  cd "$scratch"
  echo "# Sudoku: engines, and givens"
  echo
  echo "CPU time of \`relsieve sudoku solve puzzles.txt --jobs 1 OPTIONS\`, which solves the 2,000 puzzles of"
  echo "\`relsieve generate sudoku --count 2000\` and proves them unique."
  echo
  echo "| options | seconds |"
  echo "|:--|--:|"
  relsieve generate sudoku --count 2000 >puzzles.txt
  for options in "--engine dlx" "--engine links" "--engine sat" "--model "{alldiff,binary,cover}; do
    TIMEFORMAT="| \`$options\` | %3U |"
    read -ra words <<<"$options"
    { time relsieve sudoku solve puzzles.txt --jobs 1 "${words[@]}" >/dev/null 2>&3; } 3>&2 2>&1
  done
  show sudoku givens
  show sudoku givens --model binary --level fc
)

games() {
  echo "# Minesweeper: forced cells found, and games won"
  echo
  echo "Totals of \`relsieve generate mines --count 300 | relsieve mines analyze -\`."
  echo
  echo "| level | forced cells found | of |"
  echo "|:--|--:|--:|"
  relsieve generate mines --count 300 | relsieve mines analyze - | awk '
    NF == 7 && $6 == "of" { if (!($2 in all)) order[n++] = $2; found[$2] += $5; all[$2] += $7 }
    END { for (i = 0; i < n; i++) print "|", order[i], "|", found[order[i]], "|", all[order[i]], "|" }'
  for board in beginner expert; do
    show mines play --board $board --games 1000 --level gac,r1:2,r1:3,rstar:2,rstar:3,exact --guess safest
  done
}

[ $# -gt 0 ] || set -- sudoku-root sudoku-search engines mines games tightness wide structure algorithms
for part in "$@"; do
  case $part in
    sudoku-root) experiment "$part" family overview pruning-minimal-model-{binary,alldiff} ;;
    sudoku-search) experiment "$part" family overview,paired cactus-minimal-model-alldiff ;;
    mines) experiment "$part" parameters overview ;;
    tightness) experiment "$part" family overview,solved,paired {failures,time}-arity-{2,4,8} ;;
    wide) experiment "$part" parameters overview {failures,time}-arity-12 ;;
    structure) experiment "$part" family overview,paper,work failures-parity ;;
    algorithms) experiment "$part" family work ;;
    engines | games) "$part" >"$part.md" ;;
    *) echo "unknown part: $part" >&2 && exit 2 ;;
  esac
done
