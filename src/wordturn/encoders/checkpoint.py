"""A transformer's files, and loading them without running their code or printing anything."""

import glob
import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from wordturn.dialect import option
from wordturn.encoders.network import TextModel, is_out_of_memory
from wordturn.errors import ArgumentError, FileError, WordturnError
from wordturn.support import progress
from wordturn.support.hub import HubModel, cause_of, quiet, require
from wordturn.support.wording import some

# Python files and pickled weights are never fetched.
_MODEL_FILES = [
    "*.json",
    "*.txt",
    "*.model",
    "*.spm",
    "*.codes",
    "*.jinja",
    "model*.safetensors",
    "*/model.safetensors",
]
_TEXT_PART = {r"^(model\.)?language_model\.(model\.)?": ""}


class Checkpoint:
    """One revision of a model, on the hub or in a folder. Each part loads on first use.

    A `static` model is a table of tokens, with no transformer.
    """

    def __init__(
        self, model: HubModel | Path, device: str | None, dtype: str, static: bool
    ) -> None:
        self._asked_device = device
        self._dtype = dtype
        self._static = static
        self.files: tuple[Path, ...] = ()
        self.earlier_labels: str | None = None
        """A pattern for the labels that a folder had before it was last saved."""
        if device is not None:
            _choose_device(device)
        if isinstance(model, Path):
            self.name = str(model)
            model = Path(os.path.realpath(model))
            self.files = _files_in(model)
            self._revision = _fingerprint(self.files)
            place = hashlib.sha256(os.fsencode(model)).hexdigest()
            stem = f"{model.name}-{place[:8]}"
            self.earlier_labels = f"{glob.escape(stem)}@*"
        else:
            self.name = model.name
            self._revision = model.commit
            stem = Path(model.id).name
        self._model = model
        self.label = f"{stem}@{self._revision[:12]}"

    @property
    def has_modules(self) -> bool:
        """Whether sentence-transformers finds the model's own pooling, rather than choosing one."""
        if isinstance(self._model, Path):
            return (self._model / "modules.json").is_file()
        return "modules.json" in self._model.files

    def __getstate__(self) -> dict[str, Any]:
        """A loaded model does not pickle, so a copy loads its own."""
        loaded = ("device", "tokenizer", "text_model", "sentence_model")
        return {name: value for name, value in vars(self).items() if name not in loaded}

    @cached_property
    def device(self) -> Any:
        return _choose_device(self._asked_device)

    @cached_property
    def tokenizer(self) -> Any:
        with self.guarded("load"):
            return self._load("AutoTokenizer")

    @cached_property
    def text_model(self) -> TextModel:
        if self._static:
            raise ArgumentError(
                f"{self.name} is a static model, which has no layers. Use ::sentence, or the name "
                "alone for its table."
            )
        with self.guarded("load"), progress.task(f"Loading {self.name}"):
            ids = np.setdiff1d(np.arange(self.tokenizer.vocab_size), self.tokenizer.all_special_ids)
            return TextModel(self._load_reader().to(self.device), ids)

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
            # The library would put each word in any chat template, after its system prompt.
            if not self._declares_chat_template():
                model[0].modality_config = {
                    name: how for name, how in model[0].modality_config.items() if name != "message"
                }
            return model

    def _declares_chat_template(self) -> bool:
        """Whether it was saved as an embedding model that reads its texts as messages."""
        file = self._folder / "sentence_bert_config.json"
        config = json.loads(file.read_bytes()) if file.is_file() else {}
        return "message" in (config.get("modality_config") or {})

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
        if isinstance(self._model, Path) and _fingerprint(_files_in(self._model)) != self._revision:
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
        if isinstance(self._model, Path):
            return self._model
        if self._model.failure and not any(".safetensors" in file for file in self._model.files):
            raise self._model.no_copy(" of its weights")
        return self._model.download(_MODEL_FILES)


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
