"""Fit a variogram, check kriging against inverse distance on unseen holes, and tune the search."""

from sklearn.model_selection import GridSearchCV, GroupKFold

import gossan

composites = gossan.read_holes(gossan.layered_intrusion(25).tables).composite(5)
xyz, grades, holes = composites[["x", "y", "z"]], composites["Mg_pct"], composites["hole"]

model = gossan.fit_variogram(xyz, grades, holes).model
print(model)

search = gossan.Search(ranges=400, max_samples=24, max_per_hole=8)
for estimator in (gossan.Kriging(model, search), gossan.InverseDistance(search)):
    estimates = estimator.fit(xyz, grades, holes).leave_one_hole_out()["estimate"]
    error = ((estimates - grades) ** 2).mean() ** 0.5
    print(f"{type(estimator).__name__}: root-mean-square error {error:.2f}% Mg")

assayed = grades.notna()
tuned = GridSearchCV(
    gossan.Kriging(model),
    {"search__max_samples": [8, 24, 48]},
    scoring="neg_root_mean_squared_error",
    cv=GroupKFold(5),
)
tuned.fit(xyz[assayed], grades[assayed], groups=holes[assayed])
print(f"{tuned.best_params_}: root-mean-square error {-tuned.best_score_:.2f}% Mg")
