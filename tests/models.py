"""Real small models, which are downloaded once, and tiny ones built from their configs."""

import json

import numpy as np
from PIL import Image

MINILM, DINO = "sentence-transformers/all-MiniLM-L6-v2", "facebook/dinov2-small"
SENTENCES = [
    "My card has not arrived.",
    "Where is the card that I ordered?",
    "The soup needs more salt.",
    "A storm is coming.",
]


def fetch(model):
    from explorer.encoders.hub import folder_of

    return folder_of(model, True, lambda status: None)


def pattern(seed, size=(240, 180)):
    """A photo that is like no other seed's."""
    random = np.random.default_rng(seed)
    cells = random.integers(256, size=(2 + seed * 3 % 17, 2 + seed * 7 % 23, 3), dtype=np.uint8)
    return Image.fromarray(cells).resize(size, [Image.Resampling.NEAREST, Image.Resampling.BICUBIC][seed % 2])


def write_album(folder):
    for seed, name in enumerate(["trips/2023/a.jpg", "trips/b.png", "home/_DSC1.JPG", "c.webp"]):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        pattern(seed).save(folder / name, quality=95)
    return folder


def write_tiny_clip(folder):
    import torch
    from transformers import CLIPConfig, CLIPImageProcessorPil, CLIPModel, CLIPTokenizer

    letters = "abcdefghijklmnopqrstuvwxyz"
    tokens = [*letters, *(f"{letter}</w>" for letter in letters), "<|startoftext|>", "<|endoftext|>"]
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    text = {"vocab_size": len(tokens), "bos_token_id": 52, "eos_token_id": 53, "pad_token_id": 53, **sizes}
    torch.manual_seed(0)
    config = CLIPConfig(text_config=text, vision_config={"image_size": 32, "patch_size": 8, **sizes}, projection_dim=16)
    CLIPModel(config).save_pretrained(folder)
    CLIPImageProcessorPil(size={"shortest_edge": 32}, crop_size={"height": 32, "width": 32}).save_pretrained(folder)
    CLIPTokenizer(vocab={token: number for number, token in enumerate(tokens)}, merges=[]).save_pretrained(folder)
    return folder


def write_trap(folder, how):
    """A model whose own code, if it ran, would write `sprung` beside its folder."""
    import shutil

    shutil.copytree(fetch(MINILM), folder)
    (folder / "trap.py").write_text(f"open({str(folder.parent / 'sprung')!r}, 'w').close()\nclass Trap: pass\n")
    name = "modules.json" if how == "module" else "config.json"
    settings = json.loads((folder / name).read_text())
    if how == "config":
        settings |= {"model_type": "trap", "auto_map": {"AutoConfig": "trap.Trap", "AutoModel": "trap.Trap"}}
    elif how == "kernel":
        settings["attn_implementation"] = "some/kernel"
    else:
        settings[1]["type"] = "trap.Trap"
    (folder / name).write_text(json.dumps(settings))
    return folder
