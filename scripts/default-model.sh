#!/usr/bin/env bash
# Makes default.model from those corpora in DATA that may be redistributed: it trains
# a teacher and distils it. Run again with the same WORK folder, it carries on.
#
#     make build && scripts/default-model.sh DATA WORK
set -euo pipefail
data=$1 work=$2
root=$(dirname "$0")/..
persner=${PERSNER:-$root/bin/persner}
mkdir -p "$work"

harmonised() { "$persner" convert --to conll "$@" | LC_ALL=C awk -f "$root/scripts/harmonise.awk"; }
tweets=$work/tweets.txt dates=$work/dates.txt
harmonised --map NAT=O,POG=ORG "$data/parstwiner/train.txt" >"$tweets"
# Persian-NER leaves too many names unmarked to teach them, but only it has dates.
harmonised --map PER=O,LOC=O,ORG=O,EVE=O "$data/persian-ner/part1.txt" >"$dates"
unmarked=(--unmarked "$tweets=DAT" --unmarked "$dates=PER,LOC,ORG,EVE")

if [ ! -e "$work/teacher.int8" ]; then
	"$persner" train --arch bert --from FacebookAI/xlm-roberta-base --epochs 3 --batch-size 16 \
		--out "$work/teacher.model" "${unmarked[@]}" "$tweets" "$dates"
	"$persner" quantize --out "$work/teacher.int8" "$work/teacher.model"
fi

# These sizes fill 25 MB. The tweets count twice, since no raw text is like them.
if [ ! -e "$work/student.model" ]; then
	"$persner" distill --teacher "$work/teacher.int8" --epochs 2 --set layers=11,vocabulary=11000 \
		--out "$work/student.model" "${unmarked[@]}" "$tweets" "$tweets" "$dates" "$data"/raw/open-*.txt
fi
"$persner" quantize --out "$root/default.model" "$work/student.model"
