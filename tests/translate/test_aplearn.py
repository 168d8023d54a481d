"""aplearn, a library by Borna Ahmadzadeh, from its folder: run, as NumPy, and beside scikit-learn.

It is read from the folder that APLISH_OUTSIDE names. scikit-learn is in the extra `bench`.
"""

import numpy as np
import pytest

from aplish import system
from aplish.more.compare import same
from aplish.translate import Workspace, evaluate, to_numpy

from ..support import loaded

# The arguments of each model's `fit`, and the name of the function that uses its result.
MODELS = {
    "SUP.RIDGE": ("x t", "0.5", "pred"),
    "SUP.LASSO": ("x t", "0.05", "pred"),
    "SUP.LOG_REG": ("x y", "0.01", "pred"),
    "SUP.LIN_SVC": ("x b", "0.001 0.01", "pred"),
    "SUP.NB": ("x y", "⍬", "pred"),
    "SUP.KNN": ("x t", "0 3", "pred"),
    "SUP.LDA": ("x b", "⍬", "pred"),
    "SUP.RF": ("x y", "1 5 2 2", "pred"),
    "UNSUP.KMEANS": ("x", "3", "pred"),
    "UNSUP.PCA": ("x", "2", "trans"),
    "PREPROC.NORM": ("x", "⍬", "trans"),
    "PREPROC.ONE_HOT": ("c", "0 2", "trans"),
    "PREPROC.ORD": ("c", "0 2", "trans"),
}


def data(rows, columns):
    """Three classes `y`, of which `b` is the last; a target `t`; and categories `c`."""
    chance, y = np.random.default_rng(rows), np.arange(rows) % 3
    x = chance.normal(size=(rows, columns)) + 4 * np.eye(3, columns)[y]
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    t = x.sum(axis=1) + chance.normal(size=rows)
    return {"x": x, "t": t, "y": y, "b": y // 2, "c": np.column_stack([y, t, y // 2])}


OTHER = data(60, 4)


def example(model):
    left, right, use = MODELS[model]
    return f"{left[0]} {model}.{use} {left} {model}.fit {right}"


def in_apl(outside, text):
    workspace = Workspace()
    workspace.run(outside / "aplearn")
    workspace.update(OTHER)
    with system(RL=16807):
        return np.array(workspace.evaluate(text))


@pytest.mark.parametrize("model", [model for model in MODELS if model != "SUP.RF"])
def test_the_numpy_gives_the_same_on_other_data(outside, model):
    left, right, use = MODELS[model]
    module = loaded(to_numpy(outside / "aplearn", example(model), **data(6, 2)))
    fit, apply = (module[f"{model}.{name}".replace(".", "_")] for name in ("fit", use))
    given = [OTHER[name] for name in left.split()]
    fitted = fit(given if given[1:] else given[0], np.array(evaluate(right))[()])
    assert same(in_apl(outside, example(model)), apply(given[0], fitted), scale=1e4)


def test_the_forest_learns_its_classes(outside):
    assert (in_apl(outside, example("SUP.RF")).argmax(axis=1) == OTHER["y"]).mean() > 0.9


def test_scikit_learn_agrees_where_it_means_the_same(outside):
    pytest.importorskip("sklearn")
    from sklearn import cluster, decomposition, linear_model, naive_bayes, neighbors, preprocessing

    x, t, y, c = (OTHER[name] for name in "xtyc")
    ones = np.column_stack([np.ones(len(x)), x])  # aplearn penalises the intercept too
    lasso = linear_model.Lasso(0.05, fit_intercept=False, tol=1e-14)
    wanted = {
        "SUP.RIDGE": linear_model.Ridge(0.5, fit_intercept=False).fit(ones, t).predict(ones),
        "SUP.LASSO": lasso.fit(ones, t).predict(ones),
        "SUP.KNN": neighbors.KNeighborsRegressor(3).fit(x, t).predict(x),
        "PREPROC.NORM": preprocessing.scale(x),
        "PREPROC.ORD": np.c_[t, preprocessing.OrdinalEncoder().fit_transform(c[:, ::2])],
        "PREPROC.ONE_HOT": np.c_[
            t, preprocessing.OneHotEncoder().fit_transform(c[:, ::2]).toarray()
        ],
    }
    for model, theirs in wanted.items():
        assert np.allclose(in_apl(outside, example(model)), theirs, rtol=0, atol=1e-10), model
    classes = in_apl(outside, example("SUP.NB")).argmax(axis=1)
    assert (classes == naive_bayes.GaussianNB().fit(x, y).predict(x)).all()
    centres = in_apl(outside, "(x UNSUP.KMEANS.fit 3).cens")
    assert np.allclose(cluster.KMeans(3, init=centres).fit(x).cluster_centers_, centres)
    # aplearn keeps the first rows of V, where scikit-learn keeps its first columns.
    axes = in_apl(outside, "(x UNSUP.PCA.fit 4).comps")
    assert np.allclose(abs(axes), abs(decomposition.PCA().fit(x).components_))
