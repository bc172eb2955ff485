"""Writes the word vectors of a spaCy model as GloVe's text, for `salient train --vectors`.

micromamba create -n spacy -c conda-forge spacy-model-en_core_web_lg
micromamba run -n spacy python tools/spacy_vectors.py en_core_web_lg > spacy-lg.txt
"""

import sys

import spacy


def main(model: str) -> None:
    vocab = spacy.load(model).vocab
    line = "%s" + " %.5g" * vocab.vectors.shape[1]
    for key, row in sorted(vocab.vectors.key2row.items(), key=lambda pair: pair[1]):  # frequent words first
        word = vocab.strings[key]
        if word.split() == [word]:
            print(line % (word, *vocab.vectors.data[row].tolist()))


if __name__ == "__main__":
    main(sys.argv[1])
