#!/bin/bash
# Compiles a report with pdflatex: alone, and inside a paper that also quotes its figures.
set -euo pipefail

if ! kpsewhich booktabs.sty >/dev/null 2>&1; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
    texlive-latex-base texlive-latex-recommended >/dev/null
fi

relsieve=$(realpath "${RELSIEVE:?}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cat >e.toml <<'END'
instances = [
  { generate = "random", count = 6, family = "plain" },
  { generate = "dubois", parameters = { degree = 3 }, family = '[a]_b \input{no} 50% $&#^~<|>"-- é 数独' },
]
levels = ["gac", "rstar:2", "wrstar:3", "r1:2", "r1:3", "sac", "poac", "maxrpwc", "rnic", "singleton:rstar:2", "rstar:2@0"]
max_failures = 20
repeats = 0
END
"$relsieve" run e.toml --out runs
"$relsieve" report runs --out .

cat >paper.tex <<'END'
\documentclass{article}
\usepackage{booktabs,graphicx}
\input{macros}
\begin{document}
\edef\solved{\relsieve{plain}{rstar-2-at-0}{instances}}\typeout{solved=\solved.}
It takes \relsieve{plain}{rstar-2}{seconds}.
\relsieveverdict
\begin{table}\centering\input{levels-table}\caption{Levels. \relsievelegend}\end{table}
\input{tables}
\typeout{the paper goes on}
\end{document}
END
for document in tables paper; do
  pdflatex -interaction=nonstopmode -halt-on-error -no-shell-escape "$document" >/dev/null ||
    { tail -n 30 "$document.log"; exit 1; }
done
grep -qx 'solved=6.' paper.log
grep -qF 'wR(*,3)C' levels-table.tex
! grep -E 'Overfull \\hbox \([0-9]{2,}' tables.log || exit 1
grep -qx 'the paper goes on' paper.log
echo "latex: ok"
