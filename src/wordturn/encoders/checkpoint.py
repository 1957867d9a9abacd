"""A transformer's files, and loading them without running their code or printing anything."""

import glob
import hashlib
import logging
import os
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from wordturn.dialect import option
from wordturn.encoders.network import Network, is_out_of_memory
from wordturn.errors import ArgumentError, DownloadError, FileError, WordturnError
from wordturn.support import progress
from wordturn.support.wording import import_extra, some

# Python files and pickled weights are never fetched.
_MODEL_FILES = [
    "*.json",
    "*.txt",
    "*.model",
    "*.jinja",
    "model*.safetensors",
    "*/model.safetensors",
]
_FIRST_FILES = ["config.json", "modules.json"]
_TEXT_PART = {r"^(model\.)?language_model\.(model\.)?": ""}
_EXPORTS = ["coreml/*", "onnx/*", "openvino/*"]


class Checkpoint:
    """One revision of a model, on the hub or in a folder. Each part loads on first use.

    A `static` model is a table of tokens, with no transformer.
    """

    def __init__(self, model: str | Path, device: str | None, dtype: str, static: bool) -> None:
        self._asked_device, self._dtype, self._static = device, dtype, static
        self._is_local = isinstance(model, Path)
        self.name = str(model) if self._is_local else f"hf:{model}"
        self.files: tuple[Path, ...] = ()
        self.earlier_labels: str | None = None
        """A pattern for the labels that a folder had before it was last saved."""
        if device is not None:
            _choose_device(device)
        if isinstance(model, Path):
            self._model = os.path.realpath(model)
            self.files = _files_in(Path(self._model))
            self.revision = _fingerprint(self.files)
            place = hashlib.sha256(os.fsencode(self._model)).hexdigest()
            stem = f"{Path(self._model).name}-{place[:8]}"
            self.earlier_labels = f"{glob.escape(stem)}@*"
        else:
            self._model, _, branch = model.partition("@")
            self.revision = download(self._model, branch or None, _FIRST_FILES).name
            stem = Path(self._model).name
        self.label = f"{stem}@{self.revision[:12]}"

    def __getstate__(self) -> dict[str, Any]:
        """A loaded model does not pickle, so a copy loads its own."""
        loaded = ("device", "tokenizer", "network", "sentence_model")
        return {name: value for name, value in vars(self).items() if name not in loaded}

    @cached_property
    def device(self) -> Any:
        return _choose_device(self._asked_device)

    @cached_property
    def depth(self) -> int:
        """The number of the last hidden state. State 0 is the input to the first block."""
        if self._static:
            raise ArgumentError(
                f"{self.name} is a static model, which has no layers. Use ::sentence, or the name "
                "alone for its table."
            )
        with self.guarded("load"):
            config = self._load("AutoConfig")
            config = getattr(config, "encoder", config).get_text_config(encoder=True)
            return int(getattr(config, "text_config", config).num_hidden_layers)

    @cached_property
    def tokenizer(self) -> Any:
        with self.guarded("load"):
            return self._load("AutoTokenizer")

    @cached_property
    def network(self) -> Network:
        with self.guarded("load"), progress.task(f"Loading {self.name}"):
            ids = np.setdiff1d(np.arange(self.tokenizer.vocab_size), self.tokenizer.all_special_ids)
            return Network(self._load_reader().to(self.device), ids)

    @cached_property
    def sentence_model(self) -> Any:
        library = require("sentence_transformers")
        with self.guarded("load"), progress.task(f"Loading {self.name}"):
            if not self._static:
                # sentence-transformers only logs that weights are missing, so they are checked.
                self._load_reader()
            model = library.SentenceTransformer(
                str(self._folder),
                device=str(self.device),
                trust_remote_code=False,
                local_files_only=True,
                model_kwargs={"dtype": self._dtype, "use_safetensors": True},
            )
            if self._static:
                return model.to(getattr(require("torch"), self._dtype))
            # GPT-2 and its kin have no padding token. Padding is masked, so any token serves.
            model.tokenizer.pad_token = model.tokenizer.pad_token or model.tokenizer.eos_token
            return model

    @contextmanager
    def guarded(self, action: str) -> Iterator[None]:
        """Keep the libraries quiet, and turn their many kinds of exception into one message."""
        torch, transformers = require("torch"), require("transformers")
        self._check_unchanged()
        previous = transformers.logging.set_tqdm_hook(
            lambda make, args, options: make(*args, **{**options, "disable": True})
        )
        try:
            # Building a model draws random numbers, which must not shift the caller's stream.
            with quiet(), torch.random.fork_rng(devices=[]):
                yield
        except WordturnError:
            raise
        except Exception as error:
            if is_out_of_memory(error):
                smaller = "::dtype=bfloat16 or " if self._dtype == "float32" else ""
                raise WordturnError(
                    f"{self.name} does not fit in the GPU's memory. "
                    f"Use {smaller}{option('device', 'cpu')}."
                ) from error
            cause = cause_of(error)
            if "trust_remote_code" in str(error):
                cause = "it needs code of its own, which wordturn never runs"
            raise FileError(
                f"Cannot {action} {self.name} in {self._dtype}: {cause}. It must be a text model "
                "that transformers knows, with safetensors weights. Load any other yourself and "
                "pass it to wt.embed."
            ) from error
        finally:
            transformers.logging.set_tqdm_hook(previous)
            self._check_unchanged()

    def _check_unchanged(self) -> None:
        """Weights are read late, and are mapped, so a folder that is saved again changes them."""
        if self._is_local and _fingerprint(_files_in(Path(self._model))) != self.revision:
            raise FileError(
                f"{self.name} has changed since its vectors were opened, and new words would not "
                "fit the old ones. Load it again."
            )

    def _load_reader(self) -> Any:
        """The part of the model that reads text: of an encoder-decoder, the encoder."""
        options = {"dtype": self._dtype, "use_safetensors": True, "output_loading_info": True}
        try:
            model, report = self._load("AutoModel", **options)
        except ImportError:  # The part for images may need a library, as Gemma 3n's needs timm.
            text = self._load("AutoConfig").get_text_config()
            model, report = self._load("AutoModel", config=text, key_mapping=_TEXT_PART, **options)
        reader = model.get_encoder() if hasattr(model, "decoder") else model
        for name in ("language_model", "text_model"):
            reader = getattr(reader, name, reader)
        # transformers fills missing weights with noise. BERT's pooler feeds no hidden state.
        used = set(reader.parameters())
        missing = [
            name
            for name, weights in model.named_parameters()
            if name in report["missing_keys"] and weights in used and "pooler" not in name
        ]
        if missing:
            raise FileError(
                f"{self.name} lacks weights that its config.json calls for ({some(missing, 3)}). "
                "The files do not belong together: download or save them again."
            )
        reader.config.use_cache = False
        return reader

    def _load(self, auto_class: str, **options: Any) -> Any:
        return getattr(require("transformers"), auto_class).from_pretrained(
            self._folder, trust_remote_code=False, local_files_only=True, **options
        )

    @cached_property
    def _folder(self) -> Path:
        if self._is_local:
            return Path(self._model)
        with progress.task(f"Downloading {self.name}"):
            return download(self._model, self.revision, _MODEL_FILES)


def download(model: str, revision: str | None, files: Sequence[str]) -> Path:
    """The hub library's folder for a commit, which it serves from its cache when offline."""
    from huggingface_hub import snapshot_download

    try:
        with quiet():
            folder = snapshot_download(
                model, revision=revision, allow_patterns=list(files), ignore_patterns=_EXPORTS
            )
    except Exception as error:
        raise DownloadError(
            f"Cannot download hf:{model}: {cause_of(error)}. Check the name and the network. For a "
            "private or gated model, set HF_TOKEN."
        ) from error
    return Path(folder)


def cause_of(error: Exception) -> str:
    """A library's first sentence. What follows is advice for its own callers."""
    return re.split(r"\n|\. (?=[A-Z])", str(error).strip())[0].rstrip(". ") or type(error).__name__


def require(module: str) -> Any:
    purpose = f"Cannot import the package {module.replace('_', '-')}. This model"
    return import_extra(module, "transformers", purpose)


def _choose_device(name: str | None) -> Any:
    torch = require("torch")
    gpu = torch.accelerator.current_accelerator() if torch.accelerator.is_available() else None
    present = ["cpu"]
    if gpu is not None:
        present += [f"{gpu.type}:{index}" for index in range(torch.accelerator.device_count())]
        present.append(gpu.type)
    if name is not None and name not in present:
        raise ArgumentError(
            f"There is no device {name!r}: PyTorch {torch.__version__} finds only "
            f"{', '.join(present)} here. Choose from those, or leave the device out."
        )
    return torch.device(name or present[-1])


def _files_in(folder: Path) -> tuple[Path, ...]:
    found = {file for pattern in [*_MODEL_FILES, "*/config.json"] for file in folder.glob(pattern)}
    return tuple(sorted(filter(Path.is_file, found)))


def _fingerprint(files: tuple[Path, ...]) -> str:
    """A folder has no commit, so its files' sizes and times of change stand for one."""
    stamps = [(s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in map(Path.stat, files)]
    return hashlib.sha256(ascii([files, stamps]).encode()).hexdigest()


@contextmanager
def quiet() -> Iterator[None]:
    """Silence the Hugging Face libraries, and restore their settings afterwards."""
    from huggingface_hub.utils.tqdm import disable_progress_bars

    with ExitStack() as restore:
        restore.enter_context(warnings.catch_warnings(action="ignore"))
        restore.enter_context(disable_progress_bars())
        for name in ("huggingface_hub", "sentence_transformers", "transformers"):
            logger = logging.getLogger(name)
            restore.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        yield
