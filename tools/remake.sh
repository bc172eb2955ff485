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

# train JOB FLAG... makes the model's part for that job, unless it is there.
train() {
	model=$work/$name-$1.model
	[ -f "$model" ] || "$work/salient" train "$@" -o "$model"
}

# teach JOB COMMAND FLAG... has the best model mark the unlabelled texts.
teach() {
	job=$1
	shift
	if [ ! -f "$work/$job-texts.jsonl" ]; then
		go run ./tools/unlabelled "$job" "$data" >"$work/texts.part"
		mv "$work/texts.part" "$work/$job-texts.jsonl"
	fi
	[ -f "$work/$job-taught.jsonl" ] || "$work/salient" "$@" --model best "$work/$job-texts.jsonl" -o "$work/$job-taught.jsonl" --resume
}

# styles makes small's part for emphasis. It starts from the model of posters that this script made at that commit.
styles() {
	posters=$work/posters.model
	git show 4105d55:models/small.safetensors >"$posters"
	go run ./tools/unlabelled emphasis "$data" >"$work/emphasis-texts.jsonl"
	"$work/salient" emphasize --model "$posters" --top 1 "$work/emphasis-texts.jsonl" -o "$work/emphasis-taught.jsonl"
	for labels in units terms phrasal negation; do
		go run ./tools/wordlabels "$labels" train "$data" >"$work/$labels.jsonl"
	done
	ln -sfn "$data" "$work/data"
	cp models/emphasis.toml "$work"
	train emphasis --encoder "$posters" --data "$work/emphasis.toml" --holdout 0 --epochs 1 --learning-rate 0.0002
}

# Five of ScienceIE's test paragraphs also stand in its training split, and must not be learnt.
scienceie=$work/scienceie
mkdir -p "$scienceie"
for file in "$data"/scienceie/train/*; do
	[ -e "$data/scienceie/test/${file##*/}" ] || cp "$file" "$scienceie"
done

case $name in
best)
	set -- --recipe adapters --encoder FacebookAI/roberta-large@722cf37b1afa9454edce342e7895e588b6ff1d59
	train emphasis "$@" --data "$data" --holdout 0
	train keyphrases "$@" --data "$scienceie" --validation "$data/scienceie/dev" --epochs 4
	;;
small)
	set -- --encoder sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
	styles
	teach keyphrases keyphrases --threshold 0.05
	# The labelled texts are few beside the taught ones, so they are given more than once.
	train keyphrases "$@" --data "$work/keyphrases-taught.jsonl" --data "$scienceie" --data "$scienceie" \
		--validation "$data/scienceie/dev" --epochs 2
	;;
*)
	echo "$0: there is no built-in model $name" >&2
	exit 2
	;;
esac
go run ./tools/join "models/$name" "$work/$name-emphasis.model" "$work/$name-keyphrases.model"
