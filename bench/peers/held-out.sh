#!/bin/sh
# Builds forage with a passage selector that has not seen the questions of the
# side-by-side benchmark: the last 100 answerable ones of RealTime QA.
#
#	sh peers/held-out.sh DATA/questions BINARY
set -eu
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
rank=$(cd ../internal/rank && pwd)

gzip -dc "$1"/*.jsonl.gz | tac |
	awk '!/"set": ?"realtimeqa"/ || ++seen > 100' | tac | gzip -1 >"$work/rest.jsonl.gz"
common="\"$rank/common.go\": \"$work/common.go\""
trained="\"$rank/trained.go\": \"$work/trained.go\""
echo "{\"Replace\": {$common}}" >"$work/words.json"
echo "{\"Replace\": {$common, $trained}}" >"$work/both.json"

go run ./passage -common "$work/common.go" "$work"
go run -overlay "$work/words.json" ./passage -train "$work/trained.go" "$work"
go build -C .. -overlay "$work/both.json" -o "$(realpath "$2")" ./cmd/forage
