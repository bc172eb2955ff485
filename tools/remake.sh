#!/bin/sh
# Remakes a built-in model. docs/reference/models.md says what each step is for.
#
#   tools/remake.sh best|small|multilingual DATA WORK
#
# DATA holds the corpora and the unlabelled texts. WORK, a folder outside the repository, keeps each step's result,
# so the same command goes on after a stop. small and best start from the first release's weights, which git's history
# has.
set -eu
[ $# -eq 3 ] || { echo "usage: $0 best|small|multilingual DATA WORK" >&2; exit 2; }
name=$1
mkdir -p "$3"
data=$(cd "$2" && pwd)
work=$(cd "$3" && pwd)
cd "$(dirname "$0")/.."
go build -o "$work" ./cmd/salient

ln -sfn "$data" "$work/data"
cp models/*.toml "$work"

# train MODEL JOB FLAG... makes a model in WORK, unless it is there.
train() {
	model=$work/$1.model
	shift
	[ -f "$model" ] || "$work/salient" train "$@" -o "$model"
}

# label_words makes the labels that the lists for emphasis name.
label_words() {
	go run ./tools/unlabelled "$data" >"$work/emphasis-texts.jsonl"
	"$work/salient" emphasize --model "$first" --top 1 "$work/emphasis-texts.jsonl" -o "$work/emphasis-taught.jsonl"
	for labels in units terms phrasal negation; do
		go run ./tools/wordlabels "$labels" train "$data" >"$work/$labels.jsonl"
	done
}

emphasis_of_small() {
	label_words
	train emphasis emphasis --encoder "$first" --data "$work/emphasis.toml" --holdout 0 --epochs 1 --learning-rate 0.0002
}

# label_phrases makes those that the lists for phrases name.
label_phrases() {
	mkdir -p "$work/taught"
	for corpus in acm krapivin semeval2010 theses trials; do
		go run ./tools/teach "$first" "$data/keywords/train/$corpus.jsonl.gz" >"$work/taught/$corpus.jsonl"
	done
}

phrases_of_small() {
	label_phrases
	train phrases-1 keyphrases --encoder "$first" --data "$work/phrases-1.toml" --epochs 1 --learning-rate 0.0002
	train phrases-2 keyphrases --encoder "$work/phrases-1.model" --data "$work/phrases-2.toml" --epochs 1 --learning-rate 0.0001
}

case $name in
best)
	first=$work/first-best.model
	git show 4105d55:models/best.safetensors >"$first"
	set -- --epochs 1 --holdout 0
	train best-emphasis emphasis --encoder "$first" --data "$work/best-emphasis.toml" "$@" --learning-rate 0.0003
	train best-phrases-1 keyphrases --encoder "$first" --data "$work/best-phrases-1.toml" "$@" --learning-rate 0.0006
	train best-phrases-2 keyphrases --encoder "$work/best-phrases-1.model" --data "$work/best-phrases-2.toml" \
		--epochs 1 --learning-rate 0.0005
	go run ./tools/join models/best "$work/best-emphasis.model" "$work/best-phrases-2.model"
	;;
small)
	first=$work/first-release.model
	git show 4105d55:models/small.safetensors >"$first"
	emphasis_of_small
	phrases_of_small
	go run ./tools/join models/small "$work/emphasis.model" "$work/phrases-2.model"
	;;
multilingual)
	first=$work/first-release.model
	git show 4105d55:models/small.safetensors >"$first"
	label_words
	label_phrases
	for language in fr zh; do # every eighth record is held out
		gzip -dc "$data/keywords/train/$language.jsonl.gz" |
			awk -v name="$work/$language" '{ print > (name (NR % 8 ? "-train" : "-held") ".jsonl") }'
	done
	encoder=sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42
	set -- --recipe adapters --encoder $encoder --epochs 1
	train multilingual-emphasis emphasis "$@" --data "$work/multilingual-emphasis.toml" --holdout 0
	train multilingual-phrases keyphrases "$@" --data "$work/multilingual-phrases.toml"
	go run ./tools/join models/multilingual.safetensors "$work"/multilingual-*.model
	;;
*)
	echo "$0: there is no built-in model $name" >&2
	exit 2
	;;
esac
