import numpy as np
import pytest
import torch
from PIL import Image

import explorer
from explorer.formats.photos import open_photo, thumbnail
from tests.models import DINO, fetch, pattern, write_album, write_tiny_clip


def test_a_folder_is_embedded_upright_and_unreadable_files_are_listed(tmp_path):
    album = write_album(tmp_path / "album")
    orientation = Image.Exif()
    orientation[0x0112] = 6
    pattern(0).rotate(90, expand=True).save(album / "sideways.jpg", exif=orientation, quality=95)
    (album / "cut.jpg").write_bytes((album / "sideways.jpg").read_bytes()[:900])
    (album / "phone.heic").write_bytes(b"not decoded here")
    (album / "notes.txt").write_text("not a photo")
    (album / "._c.webp").write_bytes(b"a resource fork")
    before = {path: path.read_bytes() for path in album.rglob("*.*")}
    space = explorer.embed(album)
    assert space.labels == ["c.webp", "home/_DSC1.JPG", "sideways.jpg", "trips/2023/a.jpg", "trips/b.png"]
    assert space.metadata.to_pydict() == {
        "folder": ["", "home", "", "trips", "trips"],
        "folder 2": ["", "", "", "2023", ""],
    }
    assert "2 files that cannot be read: cut.jpg (damaged), phone.heic (not JPEG" in space.notes[0]
    assert explorer.duplicates(space, 0.97) == [[2, 3]]
    pattern(1).resize((120, 90)).save(tmp_path / "small.jpg", quality=90)
    assert explorer.semantic_search(space, tmp_path / "small.jpg")[0].label == "trips/b.png"
    with pytest.raises(explorer.InputError, match="sees photos only"):
        explorer.semantic_search(space, "a beach")
    assert before == {path: path.read_bytes() for path in album.rglob("*.*")}

    from transformers import AutoImageProcessor, AutoModel

    with torch.inference_mode():
        inputs = AutoImageProcessor.from_pretrained(fetch(DINO))(pattern(1), return_tensors="pt")
        expected = AutoModel.from_pretrained(fetch(DINO))(**inputs).pooler_output[0].numpy()
    assert space.unit(4) @ expected / np.linalg.norm(expected) > 0.999


def test_with_clip_a_text_is_scored_against_the_photos_as_clip_scores_it(tmp_path):
    from transformers import CLIPModel, CLIPProcessor

    model, album = write_tiny_clip(tmp_path / "clip"), write_album(tmp_path / "album")
    space = explorer.embed(album, model)
    photos = [Image.open(album / name).convert("RGB") for name in space.labels]
    with torch.inference_mode():
        output = CLIPModel.from_pretrained(model)(
            **CLIPProcessor.from_pretrained(model)(text=["red fox"], images=photos, return_tensors="pt")
        )
    found = sorted(explorer.semantic_search(space, "red fox"), key=lambda each: each.row)
    np.testing.assert_allclose([each.score for each in found], output.image_embeds @ output.text_embeds[0], atol=0.01)


def test_deep_and_transparent_photos_keep_their_look(tmp_path):
    Image.fromarray(np.array([[0, 30_000, 60_000]], np.uint16)).save(tmp_path / "deep.png")
    Image.new("RGBA", (2, 2), (0, 0, 0, 0)).save(tmp_path / "clear.png")
    assert np.asarray(open_photo(tmp_path / "deep.png", 99))[0, :, 0].tolist() == pytest.approx([0, 127, 255], abs=1)
    assert np.asarray(open_photo(tmp_path / "clear.png", 99)).min() == 255


def test_a_thumbnail_comes_only_from_inside_its_folder(tmp_path):
    folder = str(write_album(tmp_path) / "trips")
    assert thumbnail(folder, "b.png", 40).shape == (30, 40, 3)
    assert [thumbnail(folder, name, 40) for name in ("../c.webp", str(tmp_path / "c.webp"), "gone.png", "\0")] == [
        None
    ] * 4
