"""Warnings from a natural language inference model, from the Hugging Face hub or a folder."""

import math
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from readerloop.checks.models.cache import Cache, key_of
from readerloop.checks.models.pairs import StatementPair, pairs_by_chapter
from readerloop.checks.prose.records import Chapter, ProseProblem, Quote
from readerloop.core.errors import InputError, shown
from readerloop.story import Story

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
_BATCH = 16
_MAX_TOKENS = 192
T = TypeVar("T")
MAX_WARNINGS = 5
_LEAST_CONFIDENCE = 0.2
_SOFTNESS = 2.5
"""These models put most answers above 0.99 or below 0.01. Softened, their answers still rank."""
_CEILING = 0.85
"""A model's surest warning ranks below a rule's error."""


class Scorer:
    """`identity` changes whenever the model's files do. The weights load only once there is something to score."""

    def __init__(self, model: str | None = None) -> None:
        _require_libraries()
        self._name = model or DEFAULT_MODEL
        folder = Path(self._name).expanduser()
        if folder.is_dir():
            self._name = str(folder.resolve())
            files = sorted((file.name, file.stat()) for file in folder.iterdir() if file.is_file())
            self.identity = str([self._name, *((name, stat.st_size, stat.st_mtime_ns) for name, stat in files)])
            self._fetch(lambda **_: (folder / "config.json").stat())
        else:
            from huggingface_hub import hf_hub_download

            config = self._fetch(lambda **where: hf_hub_download(self._name, "config.json", **where))
            self.identity = f"{self._name}@{Path(str(config)).parent.name}"

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each premise and hypothesis, the log-odds that the first contradicts the second."""
        import torch

        tokenizer, network, label = self._loaded
        order = sorted(range(len(pairs)), key=lambda index: sum(map(len, pairs[index])))
        odds: dict[int, float] = {}
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            sides = [[pairs[index][side] for index in batch] for side in (0, 1)]
            tokens = tokenizer(*sides, padding=True, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt")
            with torch.inference_mode():
                logits = network(**tokens).logits.float()
            others = torch.cat([logits[:, :label], logits[:, label + 1 :]], dim=1)
            odds.update(zip(batch, (logits[:, label] - others.logsumexp(dim=1)).tolist(), strict=True))
        return [odds[index] for index in range(len(pairs))]

    @cached_property
    def _loaded(self) -> tuple[Any, Any, int]:
        import transformers

        library: Any = transformers
        library.logging.set_verbosity_error()
        library.logging.disable_progress_bar()

        def load(kind: Any, **options: object) -> Any:
            return self._fetch(
                lambda **where: kind.from_pretrained(self._name, trust_remote_code=False, **options, **where)
            )

        labels = load(library.AutoConfig).id2label
        label = next((index for index, name in labels.items() if name.lower().startswith("contradict")), None)
        if label is None:
            cause = f"the model {shown(self._name)} has no label for contradiction"
            raise InputError(cause, mend=f"Use a natural language inference model, such as {DEFAULT_MODEL}")
        network = load(library.AutoModelForSequenceClassification, use_safetensors=True, dtype="float32")
        return self._fetch(lambda **where: _tokenizer(library, self._name, **where)), network.eval(), int(label)

    def _fetch(self, get: Callable[..., T]) -> T:
        """Get it from this computer, and only failing that from the hub."""
        try:
            return get(local_files_only=True)
        except Exception:  # the libraries raise many kinds, with no common base
            try:
                return get(local_files_only=False)
            except Exception as error:
                raise self._unusable(error) from None

    def _unusable(self, error: Exception) -> InputError:
        reason = str(error).strip().partition("\n")[0][:200] or type(error).__name__
        if Path(self._name).is_dir() or self._name.startswith((".", "/", "~")):
            mend = f"Name a folder with a model in it. `hf download {DEFAULT_MODEL} --local-dir FOLDER` makes one"
        else:
            mend = f"Check the name and the network, and run `hf download {self._name}`"
        return InputError(f"cannot load the model {shown(self._name)}: {reason}", mend=mend)


def _tokenizer(library: Any, name: str, *, local_files_only: bool) -> Any:
    """Without its files a tokenizer may still load, knowing no words."""
    tokenizer = library.AutoTokenizer.from_pretrained(name, trust_remote_code=False, local_files_only=local_files_only)
    if len(tokenizer) < 100:
        raise OSError("its tokenizer's files are missing")
    return tokenizer


def _require_libraries() -> None:
    missing = [name for name in ("torch", "transformers") if find_spec(name) is None]
    if not missing:
        return
    install = f"{sys.executable} -m pip install"
    mend = f'Run `{install} "readerloop[nli]"`'
    if "torch" in missing and sys.platform == "linux":
        cpu_build = f"{install} torch --index-url https://download.pytorch.org/whl/cpu"
        mend = f'Run `{cpu_build}`, which spares you several GB of CUDA, and then `{install} "readerloop[nli]"`'
    raise InputError(f"--nli needs {missing[0]}, which is not installed", mend=mend)


def nli_warnings(
    story: Story, chapters: Iterable[Chapter], *, model: str | None = None, cache: Path | None = None
) -> list[ProseProblem]:
    """Each chapter's likeliest conflicts with what is established, surest first.

    `model` is a name on the Hugging Face hub or a folder, and `cache` a folder in which to keep its answers.
    """
    return warnings_from(Scorer(model), story, chapters, Cache(cache))


def warnings_from(scorer: Scorer, story: Story, chapters: Iterable[Chapter], answers: Cache) -> list[ProseProblem]:
    """`nli_warnings`, with a model that may serve many stories."""
    warnings = []
    for pairs in pairs_by_chapter(story, chapters):
        forward = _odds([(pair.claim.text, pair.fact.text) for pair in pairs], scorer, answers)
        suspects = [(pair, odds) for pair, odds in zip(pairs, forward, strict=True) if odds > 0]
        backward = _odds([(pair.fact.text, pair.claim.text) for pair, _ in suspects], scorer, answers)
        found = [_warning(pair, one, other) for (pair, one), other in zip(suspects, backward, strict=True)]
        warnings += _surest(found)
    return warnings


def _odds(texts: list[tuple[str, str]], scorer: Scorer, cache: Cache) -> list[float]:
    keys = [key_of("nli", scorer.identity, *pair) for pair in texts]
    known = {key: odds for key, odds in cache.get(keys).items() if isinstance(odds, float) and math.isfinite(odds)}
    if missing := {key: pair for key, pair in zip(keys, texts, strict=True) if key not in known}:
        new = dict(zip(missing, scorer(list(missing.values())), strict=True))
        cache.put(new)
        known |= new
    return [known[key] for key in keys]


def _warning(pair: StatementPair, forward: float, backward: float) -> ProseProblem:
    belief = (1 + math.tanh((forward + backward) / 4 / _SOFTNESS)) / 2
    return ProseProblem(
        rule="nli-conflict",
        severity="warning",
        rate=None,
        message=f"This may contradict what is known of {pair.fact.names[0]}. Change one of the two, or waive it.",
        quote=pair.claim.source.quote,
        against=pair.fact.source.quote,
        confidence=round(_CEILING * belief * pair.closeness, 3),
    )


def _surest(warnings: list[ProseProblem]) -> list[ProseProblem]:
    """At most one for each sentence."""
    best: dict[Quote, ProseProblem] = {}
    for warning in sorted(warnings, key=lambda warning: -warning.confidence):
        if warning.confidence >= _LEAST_CONFIDENCE:
            best.setdefault(warning.quote, warning)
    return list(best.values())[:MAX_WARNINGS]
