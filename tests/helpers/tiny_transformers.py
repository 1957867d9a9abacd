"""Randomly initialised models of each kind, small enough to build in a test."""

import string

import numpy as np
import torch
import transformers
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

import wordturn as wt

WORDS = ["man", "woman", "king", "queen", "boy", "girl", "new", "york", "a"]
LETTERS = string.ascii_lowercase
WIDTH, DEPTH = 16, 2


def _wordpiece():
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *WORDS, *(f"##{letter}" for letter in LETTERS)]
    return transformers.BertTokenizer({t: i for i, t in enumerate(tokens)}, model_max_length=32)


def _byte_level(template):
    spelled = [*(f"Ġ{word}" for word in WORDS), "åĮĹäº¬"]  # The last is the bytes of 北京.
    merges = [(word[:end], word[end]) for word in spelled for end in range(1, len(word))]
    tokens = ["<s>", "</s>", *sorted(pre_tokenizers.ByteLevel.alphabet()), *map("".join, merges)]
    vocabulary = {token: index for index, token in enumerate(dict.fromkeys(tokens))}
    tokenizer = Tokenizer(models.BPE(vocabulary, list(dict.fromkeys(merges))))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.post_processor = processors.TemplateProcessing(
        template, special_tokens=[("<s>", 0), ("</s>", 1)]
    )
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, bos_token="<s>", eos_token="</s>", model_max_length=32
    )


def _unigram():
    pieces = ["<pad>", "</s>", "<unk>", "▁", *(f"▁{word}" for word in WORDS), *LETTERS]
    scored = [(piece, -1.0) for piece in pieces]
    return transformers.T5Tokenizer(vocab=scored, extra_ids=0, model_max_length=32)


TOKENIZERS = {
    "wordpiece": _wordpiece,
    "bare": lambda: _byte_level("$A"),
    "bos": lambda: _byte_level("<s> $A"),
    "both": lambda: _byte_level("<s> $A </s>"),
    "unigram": _unigram,
}
_SIZES = {"hidden_size": WIDTH, "num_hidden_layers": DEPTH, "num_attention_heads": 2}
_WIDE = {"intermediate_size": 32}
_LLAMA = {**_WIDE, "num_key_value_heads": 1, "head_dim": 8}
KINDS = {
    "bert": ("wordpiece", "AutoModelForMaskedLM", _WIDE),
    "albert": ("wordpiece", "AutoModel", {**_WIDE, "embedding_size": 8}),
    "xlnet": ("unigram", "AutoModel", {"d_inner": 32, "d_head": 8}),
    "t5": ("unigram", "AutoModel", {"d_ff": 32, "num_decoder_layers": 1}),
    "bart": ("both", "AutoModel", {"decoder_layers": 1, "decoder_attention_heads": 2}),
    "gpt2": ("bare", "AutoModelForCausalLM", {}),
    "llama": ("bos", "AutoModelForCausalLM", _WIDE),
    "qwen3": ("bare", "AutoModelForCausalLM", _LLAMA),
    "mixtral": ("bos", "AutoModelForCausalLM", {**_LLAMA, "num_local_experts": 4}),
    "mamba": ("bare", "AutoModelForCausalLM", {"state_size": 4}),
}
"""For each kind, its tokenizer, the class that saves it, and what else its config needs."""


def save(kind, folder, seed=0):
    """Write a model of one of the `KINDS`, with its tokenizer."""
    tokenizer, auto_class, options = KINDS[kind]
    tokenizer = TOKENIZERS[tokenizer]()
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(tokenizer), **_SIZES, **options)
    return _saved(auto_class, config, tokenizer, folder, seed)


def save_nested(kind, folder):
    """Write a model whose text settings are a part of its config, as multimodal ones' are."""
    tokenizer = TOKENIZERS["both" if kind in ("clip", "siglip") else "bos"]()
    ids = {"vocab_size": len(tokenizer), "bos_token_id": 0, "eos_token_id": 1, "pad_token_id": 1}
    text = {**_SIZES, **_LLAMA, **ids}
    vision = {**_SIZES, **_WIDE, "num_hidden_layers": 1, "image_size": 8, "patch_size": 4}
    both = {"text_config": text, "vision_config": vision}
    hybrid = {"layer_types": ["linear_attention", "full_attention"]}
    hybrid |= {"linear_key_head_dim": 4, "linear_value_head_dim": 4}
    streams = {"vocab_size_per_layer_input": len(tokenizer), "hidden_size_per_layer_input": 4}
    streams |= {"num_kv_shared_layers": 0, "laurel_rank": 2}
    options = {
        "gemma3": {**both, "mm_tokens_per_image": 4},
        "gemma3n": {"text_config": text | streams},
        "qwen3_5": {
            "text_config": text | hybrid,
            "vision_config": {"depth": 1, "hidden_size": WIDTH, "num_heads": 2, **_WIDE}
            | {"out_hidden_size": WIDTH, "patch_size": 2},
        },
        "mllama": {
            "text_config": text | {"num_hidden_layers": 3, "cross_attention_layers": [1]},
            "vision_config": vision
            | {"attention_heads": 2, "num_global_layers": 1, "intermediate_layers_indices": [0]}
            | {"vision_output_dim": 2 * WIDTH},
        },
        "t5gemma": {"encoder": text, "decoder": text | {"num_hidden_layers": 1}, **ids},
    }.get(kind, both)
    config = transformers.AutoConfig.for_model(kind, **options)
    if kind == "gemma3n":  # Its part for images needs timm, so only the other is made.
        _saved("AutoModel", config.text_config, tokenizer, folder, 0)
        config.save_pretrained(folder)
        weights = load_file(file := folder / "model.safetensors")
        save_file({f"model.language_model.{n}": w.clone() for n, w in weights.items()}, file)
        return folder
    auto_class = "AutoModel" if kind in ("clip", "siglip") else "AutoModelForImageTextToText"
    auto_class = "AutoModelForSeq2SeqLM" if kind.startswith("t5") else auto_class
    return _saved(auto_class, config, tokenizer, folder, 0)


def _saved(auto_class, config, tokenizer, folder, seed):
    torch.manual_seed(seed)
    getattr(transformers, auto_class).from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def encode(source, words, **options):
    return wt.load(source, **options).origin.composer(words)


def hidden_states(folder, texts, before, after, pool=np.mean):
    """Each layer's mean over each text's own tokens, from a plain pass over one text at a time.

    `before` and `after` count the other tokens around the word.
    """
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    config = transformers.AutoConfig.from_pretrained(folder)
    config = config.text_config if config.model_type == "gemma3n" else config
    model = transformers.AutoModel.from_pretrained(folder, config=config)
    model = model.encoder if model.config.is_encoder_decoder else model
    model = getattr(model, "text_model", model)
    means = []
    for text in texts:
        ids = tokenizer(text, return_tensors="pt")["input_ids"]
        with torch.no_grad():
            states = model(input_ids=ids, output_hidden_states=True).hidden_states
        # Gemma 3n's first stream is the one that attention reads.
        states = np.array([state.reshape(-1, *state.shape[-2:])[0].numpy() for state in states])
        means.append(pool(states[:, before : ids.shape[1] - after].astype(np.float64), axis=1))
    return np.stack(means, axis=1)
