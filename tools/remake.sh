#!/bin/sh
# Remakes a built-in model. docs/models.md says what each step is for.
#
#   tools/remake.sh best|small DATA WORK
#
# DATA holds the corpora and the unlabelled texts. WORK, a folder outside the repository, keeps each step's result,
# so the same command goes on after a stop. small learns from the best model that is in models/.
set -eu
[ $# -eq 3 ] || { echo "usage: $0 best|small DATA WORK" >&2; exit 2; }
name=$1
mkdir -p "$3"
data=$(cd "$2" && pwd)
work=$(cd "$3" && pwd)
cd "$(dirname "$0")/.."
go build -o "$work" ./cmd/salient

# train NAME JOB FLAG... makes WORK/NAME.model, unless it is there.
train() {
	model=$work/$1.model
	shift
	[ -f "$model" ] || "$work/salient" train "$@" -o "$model"
}

# teach JOB COMMAND FLAG... has the best model mark the unlabelled texts.
teach() {
	job=$1
	shift
	[ -f "$work/$job-texts.jsonl" ] || go run ./tools/unlabelled "$job" "$data" >"$work/$job-texts.jsonl"
	[ -f "$work/$job-taught.jsonl" ] || "$work/salient" "$@" --model best "$work/$job-texts.jsonl" -o "$work/$job-taught.jsonl" --resume
}

case $name in
best)
	encoder=FacebookAI/roberta-large@722cf37b1afa9454edce342e7895e588b6ff1d59
	train best-emphasis emphasis --data "$data" --recipe adapters --encoder $encoder --holdout 0
	train best-keyphrases keyphrases --data "$data" --recipe adapters --encoder $encoder --validation "$data/scienceie/dev"
	;;
small)
	encoder=sentence-transformers/all-MiniLM-L6-v2
	teach emphasis emphasize
	teach keyphrases keyphrases --threshold 0.05
	;;
*)
	echo "$0: there is no built-in model $name" >&2
	exit 2
	;;
esac
go run ./tools/join "models/$name.safetensors" "$work/$name-emphasis.model" "$work/$name-keyphrases.model"
