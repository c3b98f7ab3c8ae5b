"""A natural language inference model, from the Hugging Face hub or a folder."""

import sys
from collections.abc import Callable, Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from readerloop.core.errors import InputError, shown

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
_BATCH = 16
_MAX_TOKENS = 192
T = TypeVar("T")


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
