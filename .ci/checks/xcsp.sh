#!/bin/bash
# Outside judges: XCSP's own checker on our solutions, and Gecode on our search trees.
set -euo pipefail
: "${RELSIEVE:?set RELSIEVE to the relsieve binary}"
RELSIEVE=$(realpath "$RELSIEVE")
export RELSIEVE
cd "$(dirname "$0")/../.."

missing=()
command -v java >/dev/null || missing+=(default-jre-headless)
command -v fzn-gecode >/dev/null || missing+=(flatzinc)
[[ -x /usr/bin/time ]] || missing+=(time)
python3 -m pip --version >/dev/null 2>&1 || missing+=(python3-pip)
if ((${#missing[@]})); then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Only the package's jar is used.
python3 -m pip install --quiet --no-deps --target "$scratch/python" pycsp3
jars=("$scratch"/python/pycsp3/solvers/ace/ACE-*.jar)

files=$scratch/files
"$RELSIEVE" generate random --arity 4 --tuples 90 --planted --out "$files"
"$RELSIEVE" generate words --rows 3 --columns 4 --out "$files"
"$RELSIEVE" convert instances/sudoku/inkala2012.txt --to xcsp3 >"$files/sudoku.xml"
"$RELSIEVE" convert instances/cover/queens-8.dlx --to xcsp3 >"$files/queens.xml"
"$RELSIEVE" convert crates/instances/tests/instances/samples/version-2.xml --to xcsp3 >"$files/version-2.xml"
"$RELSIEVE" convert crates/cli/tests/inputs/el-matrix-wide.xml --to xcsp3 >"$files/matrix.xml"
cp instances/three-tables.xml "$files"
"$RELSIEVE" convert crates/cli/tests/edge/every-global.xml --to xcsp3 >"$files/exported-globals.xml"
cp crates/cli/tests/edge/{count-free-variables,table-linked-columns,every-global}.xml "$files"
for file in "$files"/*.xml; do
  "$RELSIEVE" solve "$file" >"$scratch/answer"
  # The checker exits with 0 whatever it finds.
  java -cp "${jars[0]}" org.xcsp.parser.callbacks.SolutionChecker "$file" "$scratch/answer" -cm >"$scratch/verdict"
  if ! grep -q '^v ' "$scratch/answer" || ! grep -q '^OK' "$scratch/verdict"; then
    cat "$scratch/answer" "$scratch/verdict"
    echo "The checker does not accept the answer for ${file##*/}." >&2
    exit 1
  fi
done

# ACE must load the shipped files as they are, and an export with an index outside its matrix.
for pair in instances/three-tables.xml:2 instances/dubois-15.xml:0 "$files/matrix.xml:4"; do
  java -jar "${jars[0]}" "${pair%:*}" -s=all >"$scratch/answer" 2>&1 || true
  if ! grep -q "FOUND SOLUTIONS.* ${pair##*:}\$" "$scratch/answer"; then
    cat "$scratch/answer"
    echo "ACE does not find ${pair##*:} solutions of ${pair%:*}." >&2
    exit 1
  fi
done

python3 benches/peers/gecode.py --only '(:. arity3|dense12|words5x6)$'

if [[ -n ${RELSIEVE_CORPUS:-} ]]; then
  PYTHONPATH=$scratch/python python3 benches/peers/corpus.py --solvers auto --convert --check \
    --only 'aim-50/|zebra|Langford-2-04|Kakuro-easy|minicsp-2018/(Col|Gra|Mag)|Sudoku-mini|Pentominoes'
  # A model for each global constraint that the collection has.
  PYTHONPATH=$scratch/python python3 benches/peers/corpus.py --set models --solvers auto,rstar:2@0 \
    --check --jobs 2 --timeout 5 \
    --only '^(AntimagicSquare|Audrey|BIBD|Blackhole|MagicSequence|SchurrLemma|SquarePackingSuite)\.'
else
  echo "SKIPPED the corpus: RELSIEVE_CORPUS is not set" >&2
fi
