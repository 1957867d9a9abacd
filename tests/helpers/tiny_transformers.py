"""Randomly initialised models of each kind, small enough to build in a test."""

import string

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

WORDS = ["man", "woman", "king", "queen", "boy", "girl", "new", "york", "a"]
LETTERS = string.ascii_lowercase
WIDTH, DEPTH = 16, 2


def _wordpiece():
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *WORDS, *(f"##{letter}" for letter in LETTERS)]
    return transformers.BertTokenizer({t: i for i, t in enumerate(tokens)}, model_max_length=32)


def _byte_level(template):
    merges = [("Ġ" + word[:end], word[end]) for word in WORDS for end in range(len(word))]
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


def save(kind, folder, seed=0):
    """Write a `bert`, `gpt2`, `llama`, `t5` or `bart` model, with its tokenizer."""
    usual = {"hidden_size": WIDTH, "num_hidden_layers": DEPTH, "num_attention_heads": 2}
    wide = {"intermediate_size": 32}
    bart = {"decoder_layers": 1, "decoder_attention_heads": 2}
    tokenizer, auto_class, options = {
        "bert": (_wordpiece, transformers.AutoModelForMaskedLM, wide),
        "gpt2": (lambda: _byte_level("$A"), transformers.AutoModelForCausalLM, {}),
        "llama": (lambda: _byte_level("<s> $A"), transformers.AutoModelForCausalLM, wide),
        "t5": (_unigram, transformers.AutoModel, {"d_ff": 32, "num_decoder_layers": 1}),
        "bart": (lambda: _byte_level("<s> $A </s>"), transformers.AutoModel, bart),
    }[kind]
    tokenizer = tokenizer()
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(tokenizer), **usual, **options)
    torch.manual_seed(seed)
    auto_class.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def hidden_states(folder, texts, before, after):
    """Each layer's mean over each text's own tokens: one text at a time, and in float64.

    `before` and `after` count the special tokens around a text.
    """
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModel.from_pretrained(folder).double()
    model = model.encoder if model.config.is_encoder_decoder else model
    means = []
    for text in texts:
        ids = tokenizer(text, return_tensors="pt")["input_ids"]
        with torch.no_grad():
            states = torch.cat(model(ids, output_hidden_states=True).hidden_states).numpy()
        means.append(states[:, before : ids.shape[1] - after].mean(axis=1))
    return np.stack(means, axis=1)
