#!/bin/bash
# Lints and type-checks the explore page, and drives its three views in headless Chromium,
# and then in Firefox.
set -euo pipefail
: "${RELSIEVE:?set RELSIEVE to the relsieve binary}"
RELSIEVE=$(realpath "$RELSIEVE")
cd "$(dirname "$0")/../../crates/explore"

missing=()
command -v chromium >/dev/null || missing+=(chromium fonts-dejavu-core)
command -v firefox-esr >/dev/null || missing+=(firefox-esr)
command -v npm >/dev/null || missing+=(npm)
if ((${#missing[@]})); then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
fi

# A copy keeps node_modules out of the checkout.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r browser page eslint.config.js package.json tsconfig.json "$scratch"
cd "$scratch"
npm install --silent --no-audit --no-fund --ignore-scripts
npm run lint
for browser in chromium firefox-esr; do
  BROWSER=$(command -v "$browser") npm test
done
