import gzip
import json

import pytest

from support.commands import run  # noqa: F401
from support.game_models import box_obj, read_model
from support.real_data import digest, facts, real
from support.tiny_cache import box_model
from support.tiny_world import tiny  # noqa: F401
from tilewright.engine import open_world
from tilewright.engine.osrs.formats.models.decoder import decode_models
from tilewright.engine.osrs.formats.models.encoder import encode_model
from tilewright.engine.osrs.formats.models.sections import with_bias_flag


@pytest.fixture
def cache(tiny, tmp_path):  # noqa: F811
    return tiny.write(tmp_path / "cache")


@pytest.fixture
def ask(run):  # noqa: F811
    return run


def test_a_model_goes_in_and_comes_out_raw(ask, cache, tmp_path):
    options = "--set", "name=Tall box", "--set", "scale=2", "--set", "footprint=3x2", "--at", "3240,3241"
    told = json.loads(ask("import", box_obj(tmp_path / "box.obj"), cache, "--json", *options).out)
    assert (told["object"], told["model"], told["faces"]) == (4, 4, 12)
    with open_world(cache) as world:
        assert [(obj.x, obj.y) for obj in world.objects(name="tall box")] == [(3240, 3241)]
        assert world.collision[0, 3242, 3242]
    assert ask("export", cache, "-o", "box.dat", "--format", "osrs-model", "--set", "object=4").status == 0
    data = (tmp_path / "box.dat").read_bytes()
    assert read_model(data).points.max(0).tolist() == [128, 0, 128]

    (tmp_path / "again.gz").write_bytes(gzip.compress(data) + b"\0\1")
    assert json.loads(ask("import", "again.gz", cache, "--json").out)["model"] == 5
    assert ask("export", cache, "-o", "5.gz", "--format", "osrs-model", "--set", "model=5").status == 0
    assert gzip.decompress((tmp_path / "5.gz").read_bytes()) == data
    assert (
        "99 is missing" in ask("export", cache, "-o", "box.dat", "--format", "osrs-model", "--set", "model=99").refusal
    )
    assert (tmp_path / "box.dat").read_bytes() == data


RAW = encode_model(box_model())
BAD = {
    "empty.obj": b"",
    "words.obj": b"Dear reader\n",
    "line.obj": b"v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3",
    "cut.glb": b"glTF\2\0\0\0\xff\0\0\0",
    "cut.dat": RAW[:-5],
    "headless.dat": RAW[9:],
    "cut.gz": gzip.compress(RAW)[:-12],
    "padded.dat": bytes(40) + RAW,
    "picture.dat": b"\x89PNG\r\n" + bytes(range(200)),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_named_and_changes_nothing(ask, cache, tmp_path, name):
    (tmp_path / name).write_bytes(BAD[name])
    before = {file: file.read_bytes() for file in cache.iterdir()}
    assert name in ask("import", name, cache, "--json").refusal
    assert before == {file: file.read_bytes() for file in cache.iterdir()}


def test_servers_models_arrive_with_their_geometry_in_an_encoding_of_the_caches_era(ask, cache):
    for name, known in facts("samples")["models"].items():
        outcome = ask("import", real(f"samples/models/{name}"), cache, "--json")
        if name == "47735.gz":
            assert "later RuneScape" in outcome.refusal
            continue
        with open_world(cache) as world:
            data = world.definitions.model_file(json.loads(outcome.out)["model"])
        assert data[-2:] not in (b"\xff\xfe", b"\xff\xfd")
        assert digest(decode_models([data])[0].vertices.tolist()) == known["vertices_digest"]


def test_a_newer_client_gets_the_flag_that_it_reads():
    footer = RAW[-18:-8] + b"\0" + RAW[-8:] + b"\0\x08\xff\xfe"
    flagged = with_bias_flag(RAW[:-18] + footer)
    assert flagged == RAW[:-18] + b"\0" + footer == with_bias_flag(flagged)
    assert with_bias_flag(RAW) == RAW
