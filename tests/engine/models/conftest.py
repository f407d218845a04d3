import pytest

from tilewright.engine.models import load_model


@pytest.fixture
def load(tmp_path):
    """Writes a model, and any files beside it, then loads it."""

    def write_and_load(name, data, beside=None):
        for file, contents in {name: data, **(beside or {})}.items():
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return load_model(tmp_path / name)

    return write_and_load
