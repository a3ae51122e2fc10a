"""The cache only saves time: whatever befalls it, a space has the values in its own file."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from core.composition import smoothing
from core.runtime import limits
from core.spaces import library, registry, storage
from core.spaces.space import Space

BUNDLED = registry.locate("gl-parlamint")


def arrays(space):
    full = smoothing.full_space(space)
    matrices = space.counts, *space.arguments.values(), space.vectors, full.counts, full.vectors
    return [part for each in matrices for part in (each.data, each.indices, each.indptr)]


def use(path=BUNDLED, times=1):
    for _ in range(times):
        result = arrays(storage.read_space(path))
    return result


def assert_same(first, second):
    assert all(a.dtype == b.dtype and (a == b).all() for a, b in zip(first, second, strict=True))


def sizes(home):
    return [entry.stat().st_size for entry in home.glob("cache/arrays/*")]


@pytest.fixture
def own():
    path = registry.SPACES.own_path("Mine")
    shutil.copy(BUNDLED, path)
    return path


def test_the_second_use_fills_the_cache_and_the_third_computes_nothing(home, monkeypatch):
    computed = use()
    assert not any(sizes(home))
    use()
    assert all(sizes(home))
    monkeypatch.setattr(Space, "contingency", None)
    assert_same(use(), computed)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data[:3],
        lambda data: data.replace(b"<i4", b"<f4", 1).replace(b"<f8", b"<i8", 1),
        lambda data: data[:9_000] + bytes(4_096) + data[13_096:],
    ],
    ids=["cut short", "nearly empty", "another type", "a lost page"],
)
def test_a_damaged_entry_is_made_again(home, damage):
    computed = use(times=2)
    whole = {entry: entry.read_bytes() for entry in home.glob("cache/arrays/*")}
    for entry, data in whole.items():
        entry.write_bytes(damage(data))
    assert_same(use(), computed)
    assert all(entry.read_bytes() == data for entry, data in whole.items())


def test_changing_an_array_in_memory_leaves_the_cache_as_it_was():
    computed = use(times=2)
    for array in use():
        array[:] = 0
    assert_same(use(), computed)


def test_a_space_in_use_outlives_its_entries(home):
    computed, mapped = use(times=2), use()
    shutil.rmtree(home / "cache")
    assert_same(mapped, computed)


def test_a_home_that_takes_no_files_is_no_error(home, monkeypatch):
    computed = use()
    (home / "file").touch()
    monkeypatch.setenv("PARELLA_HOME", str(home / "file"))
    assert_same(use(times=2), computed)


def test_another_space_under_the_same_name_has_its_own_values(own):
    old = storage.read_space(own)
    use(own, times=2)
    storage.write_space(replace(old, counts=old.counts * 3), own)
    np.testing.assert_array_equal(storage.read_space(own).counts.data, 3 * old.counts.data)


def test_an_altered_copy_does_not_get_the_cached_vectors():
    use(times=2)
    space = storage.read_space(BUNDLED)
    copy = replace(space, recipe=replace(space.recipe, weighting="count"))
    np.testing.assert_array_equal(copy.vectors.data, space.counts.data)


def test_a_file_replaced_while_it_is_read_is_not_cached_as_the_new_one(own, home, monkeypatch):
    digest = storage.content_digest

    def replaced_first(path):
        shutil.copy(registry.locate("en-wiki"), home / "new")
        (home / "new").replace(path)
        return digest(path)

    monkeypatch.setattr(storage, "content_digest", replaced_first)
    assert storage.read_space(own).language == "gl"
    assert not sizes(home)


def test_deleting_a_space_deletes_its_entries(own, home):
    use(own, times=2)
    assert sizes(home)
    library.remove_space("Mine")
    assert not sizes(home)


def test_the_cache_stays_within_its_limit_and_keeps_the_latest_space(home, monkeypatch):
    use(times=2)
    kept, folder = sizes(home), home / "cache" / "arrays"
    monkeypatch.setattr(limits, "SPACE_CACHE_BYTES", 4 * max(kept))
    shutil.rmtree(folder)
    use()
    with (folder / "older").open("wb") as older:
        older.truncate(4 * max(kept))
    use()
    assert sorted(sizes(home)) == sorted(kept)

    shutil.rmtree(folder)
    monkeypatch.setattr(limits, "SPACE_CACHE_BYTES", 2 * max(kept))
    use(times=2)
    assert max(sizes(home)) < max(kept)
