"""A transformer's files, and loading them without running their code or printing anything."""

import hashlib
import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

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
_EXPORTS = ["coreml/*", "onnx/*", "openvino/*"]


class Checkpoint:
    """One revision of a model, on the hub or in a folder. Each part loads on first use."""

    def __init__(self, model: str, device: str | None) -> None:
        self._model, self._asked_device = model, device
        self._is_local = os.path.isdir(model)
        self.name = model if self._is_local else f"hf:{model}"
        self.files: tuple[Path, ...] = ()
        if device is not None:
            _choose_device(device)
        if self._is_local:
            self._model = os.path.realpath(model)
            self.files = _files_in(Path(self._model))
            self.revision = _fingerprint(self.files)
        else:
            self._model, _, branch = model.partition("@")
            self.revision = self._download(branch or None, ["config.json"]).name
        self.label = f"{Path(self._model).name}@{self.revision[:12]}"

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
        with self.guarded("load"):
            config = self._load("AutoConfig").get_text_config(encoder=True)
            return int(config.num_hidden_layers)

    @cached_property
    def tokenizer(self) -> Any:
        with self.guarded("load"):
            return self._load("AutoTokenizer")

    @cached_property
    def network(self) -> Any:
        """The part of the model that reads text: of an encoder-decoder, the encoder."""
        with self.guarded("load"), progress.task(f"Loading {self.name}"):
            return self._load_network().to(self.device)

    @cached_property
    def sentence_model(self) -> Any:
        with self.guarded("load"), progress.task(f"Loading {self.name}"):
            # sentence-transformers only logs that weights are missing, so they are checked first.
            self._load_network()
            model = _require("sentence_transformers").SentenceTransformer(
                str(self._folder),
                device=str(self.device),
                trust_remote_code=False,
                local_files_only=True,
                model_kwargs={"dtype": "float32", "use_safetensors": True},
            )
            # GPT-2 and its kin have no padding token. Padding is masked, so any token serves.
            model.tokenizer.pad_token = model.tokenizer.pad_token or model.tokenizer.eos_token
            return model

    @contextmanager
    def guarded(self, action: str) -> Iterator[None]:
        """Keep the libraries quiet, and turn their many kinds of exception into one message."""
        torch, transformers = _require("torch"), _require("transformers")
        previous = transformers.logging.set_tqdm_hook(
            lambda make, args, options: make(*args, **{**options, "disable": True})
        )
        try:
            # Building a model draws random numbers, which must not shift the caller's stream.
            with _quiet(), torch.random.fork_rng(devices=[]):
                yield
        except WordturnError:
            raise
        except torch.OutOfMemoryError as error:
            raise WordturnError(
                f"{self.name} does not fit in the GPU's memory. Use --device cpu."
            ) from error
        except Exception as error:
            cause = str(error).strip().partition("\n")[0].rstrip(". ")
            if "trust_remote_code" in str(error):
                cause = "it needs code of its own, which wordturn never runs"
            raise FileError(
                f"Cannot {action} {self.name}: {cause}. It must be a text model that transformers "
                "knows, with safetensors weights. Load any other yourself and pass it to wt.embed."
            ) from error
        finally:
            transformers.logging.set_tqdm_hook(previous)

    def _load_network(self) -> Any:
        model, report = self._load(
            "AutoModel", dtype="float32", use_safetensors=True, output_loading_info=True
        )
        reader = model.get_encoder() if hasattr(model, "decoder") else model
        reader = getattr(reader, "text_model", reader)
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
        return getattr(_require("transformers"), auto_class).from_pretrained(
            self._folder, trust_remote_code=False, local_files_only=True, **options
        )

    @cached_property
    def _folder(self) -> Path:
        if self._is_local:
            return Path(self._model)
        with progress.task(f"Downloading {self.name}"):
            return self._download(self.revision, _MODEL_FILES)

    def _download(self, revision: str | None, files: list[str]) -> Path:
        """The hub library's folder for a commit, which it serves from its cache when offline."""
        from huggingface_hub import snapshot_download

        try:
            with _quiet():
                folder = snapshot_download(
                    self._model, revision=revision, allow_patterns=files, ignore_patterns=_EXPORTS
                )
        except Exception as error:
            cause = str(error).strip().partition("\n")[0].rstrip(". ")
            raise DownloadError(
                f"Cannot download {self.name}: {cause}. Check the name and the network. For a "
                "private or gated model, set HF_TOKEN."
            ) from error
        return Path(folder)


def _require(module: str) -> Any:
    return import_extra(module, "transformers", "Running a transformer")


def _choose_device(name: str | None) -> Any:
    torch = _require("torch")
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
def _quiet() -> Iterator[None]:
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
