"""The metrics of the plan check, in the order in which they are reported."""

from readerloop.core.declaration import Declaration

WEIGHTS = {
    "intent_theme_coverage": 0.20,
    "theme_fidelity": 0.15,
    "canon_respect": 0.25,
    "emotion_trajectory_alignment": 0.20,
    "constraint_satisfaction": 0.20,
}
LABELS = {name: f"M{number}" for number, name in enumerate(WEIGHTS, 1)}
GLOBAL_SHARE = 0.35
EMOTION_REACH = 0.15
RESOLUTION_SHARE = 0.4


def _weighted(name: str, *, meaning: str, formula: str, notes: tuple[str, ...]) -> Declaration:
    weight = f"{LABELS[name]} of `check`, with weight {WEIGHTS[name]:.2f} in semantic_score."
    return Declaration(name=name, meaning=meaning, formula=formula, notes=(weight, *notes))


_DECLARATIONS = (
    _weighted(
        "intent_theme_coverage",
        meaning="How many of the brief's themes the plan's arcs take up",
        formula="themes that contain, or are contained in, some arc's theme / themes",
        notes=("1 with no themes.",),
    ),
    _weighted(
        "theme_fidelity",
        meaning="How closely the arcs keep to the words of the brief's themes",
        formula="Jaccard index of the keywords of the brief's themes and of all arc themes and progressions",
        notes=("1 if both are empty.", "It punishes detail, so read it beside theme_recall."),
    ),
    _weighted(
        "canon_respect",
        meaning="How much of the canon the plan leaves unnegated",
        formula="1 - violated entries / entries",
        notes=(
            "An entry is violated when a description holds not, no, never, without or impossible, a space, and one of "
            "the entry's keywords longer than 3 characters.",
            "1 with no canon. It finds explicit negations only.",
        ),
    ),
    _weighted(
        "emotion_trajectory_alignment",
        meaning="How well the plan's emotions follow the brief's",
        formula=f"{RESOLUTION_SHARE} if the final emotion is the brief's resolution, "
        f"plus {1 - RESOLUTION_SHARE:g} * waypoints hit / waypoints",
        notes=(
            f"A waypoint is hit by any point with its emotion within {EMOTION_REACH}.",
            "A part that the brief does not ask for is granted. 0 with no trajectory.",
        ),
    ),
    _weighted(
        "constraint_satisfaction",
        meaning="How many of the brief's constraints the plan keeps",
        formula="constraints passed / constraints that can be verified",
        notes=("The scene count, the banned words and the banned topics are one constraint each.", "1 with none."),
    ),
    Declaration(
        name="semantic_score",
        meaning="How well a plan matches its brief",
        formula=" + ".join(f"{weight:.2f} * {name}" for name, weight in WEIGHTS.items()),
        notes=("Its n is the number of components that had something to check.",),
        components=tuple(WEIGHTS),
    ),
    Declaration(
        name="global_contribution",
        meaning="What the plan check adds to the score of a pipeline that also scores other things",
        formula=f"{GLOBAL_SHARE} * semantic_score",
        range=(0, GLOBAL_SHARE),
    ),
    Declaration(
        name="canon_violation_count",
        meaning="Canon entries that the plan negates",
        formula="violated entries, each counted once",
        range=(0, None),
        direction="lower",
        notes=("Above 0 the plan fails, whatever its score.",),
    ),
    Declaration(
        name="theme_recall",
        meaning="How many of the words of the brief's themes the arcs use",
        formula="keywords of the brief's themes found in arc themes and progressions / keywords of the brief's themes",
        notes=("It has no weight in semantic_score.", "1 with no keywords."),
    ),
)

PLAN_METRICS: dict[str, Declaration] = {declaration.name: declaration for declaration in _DECLARATIONS}
