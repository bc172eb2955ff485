"""Writes a tiny ELMo with random weights, in the official layout, for the tests.

python tools/elmo_fixture.py internal/lang/elmo/testdata
"""

import json
import sys
from pathlib import Path

import h5py
import numpy as np

CHARACTER, FILTERS, CELLS, PROJECTION = 2, [[1, 2], [3, 4]], 6, 4


def shapes() -> dict[str, tuple[int, ...]]:
    width = sum(count for _, count in FILTERS)
    found: dict[str, tuple[int, ...]] = {
        "char_embed": (261, CHARACTER),
        "CNN_proj/W_proj": (width, PROJECTION),
        "CNN_proj/b_proj": (PROJECTION,),
    }
    for i, (covered, count) in enumerate(FILTERS):
        found |= {f"CNN/W_cnn_{i}": (1, covered, CHARACTER, count), f"CNN/b_cnn_{i}": (count,)}
    for part in ("carry", "transform"):
        found |= {f"CNN_high_0/W_{part}": (width, width), f"CNN_high_0/b_{part}": (width,)}
    for direction, layer in np.ndindex(2, 2):
        cell = f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
        found |= {
            f"{cell}/W_0": (2 * PROJECTION, 4 * CELLS),
            f"{cell}/B": (4 * CELLS,),
            f"{cell}/W_P_0": (CELLS, PROJECTION),
        }
    return found


def main(folder: Path) -> None:
    lstm = {
        "dim": CELLS,
        "projection_dim": PROJECTION,
        "n_layers": 2,
        "cell_clip": 3,
        "proj_clip": 3,
        "use_skip_connections": True,
    }
    cnn = {
        "embedding": {"dim": CHARACTER},
        "filters": FILTERS,
        "n_highway": 1,
        "max_characters_per_token": 12,
        "activation": "relu",
    }
    folder.mkdir(exist_ok=True)
    (folder / "options.json").write_text(json.dumps({"lstm": lstm, "char_cnn": cnn}) + "\n")
    random = np.random.default_rng(1)
    with h5py.File(folder / "weights.hdf5", "w") as file:
        for name, shape in shapes().items():
            file[name] = random.normal(0, 0.5, shape).astype(np.float32)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
