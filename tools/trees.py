"""The peers' side of internal/ml/trees/peers_test.go, which are LightGBM, scikit-learn and XGBoost.

Standard input is a JSON request that names a folder with features and labels. Standard output is the peer's seconds and
its predictions for the held-out rows. With LightGBM, the two sides also read each other's models.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import xgboost
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier


def main() -> None:
    request = json.load(sys.stdin)
    folder, learnt, params = Path(request["folder"]), request["learnt"], request["params"]
    labels = np.fromfile(folder / "labels", dtype=np.float32)
    features = np.fromfile(folder / "features", dtype=np.float32).reshape(len(labels), -1)
    x, y, held = features[:learnt], labels[:learnt], features[learnt:]
    answer: dict[str, Any] = {}
    start = time.perf_counter()
    if request["peer"] == "lightgbm":
        booster = lightgbm.train(params | {"verbose": -1, "force_col_wise": True}, lightgbm.Dataset(x, y))
        answer["seconds"] = time.perf_counter() - start
        booster.save_model(folder / "theirs.txt")
        answer["predictions"] = np.ravel(booster.predict(held)).tolist()
        answer["ours"] = np.ravel(lightgbm.Booster(model_file=folder / "ours.txt").predict(held)).tolist()
    else:
        kinds: dict[str, Any] = {
            "random forest": RandomForestClassifier,
            "extra trees": ExtraTreesClassifier,
            "xgboost": xgboost.XGBClassifier,
        }
        model = kinds[request["peer"]](n_jobs=-1, random_state=1, **params).fit(x, y.astype(int))
        answer["seconds"] = time.perf_counter() - start
        answer["predictions"] = model.predict_proba(held).ravel().tolist()
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main()
