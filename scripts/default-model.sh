#!/usr/bin/env bash
# Makes default.model from the corpora in DATA that may be redistributed.
#
#     scripts/default-model.sh DATA WORK
set -euo pipefail
data=$1 work=$2
root=$(dirname "$0")/..
persner=${PERSNER:-$root/bin/persner}
mkdir -p "$work"

"$persner" train --out "$work/sparse.model" --set prune=1.5 \
	--gazetteer "$data/gazetteers/first-names.txt" --gazetteer "$data/gazetteers/iran-places.txt" \
	--map NAT=O,POG=ORG --unmarked "$data/parstwiner/train.txt=DAT" "$data/persian-ner" "$data/parstwiner/train.txt"
"$persner" quantize --out "$root/default.model" "$work/sparse.model"
