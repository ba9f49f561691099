import json
import shutil

import pytest

from riskstats.report import folder


def build(out, **files):
    with folder.workspace(out) as new:
        (new / "data").mkdir()
        (new / "figures").mkdir()
        for name, text in files.items():
            (new / "figures" / f"{name}.png").write_text(text)
        return folder.publish(new, out, {"versions": {"riskstats": "1"}})


def figures(out):
    return {path.stem: path.read_text() for path in (out / "figures").iterdir()}


def test_a_rebuild_removes_only_its_own_stale_files(tmp_path):
    build(tmp_path, kept="1", stale="1", edited="1")
    (tmp_path / "figures/edited.png").write_text("mine")
    (tmp_path / "figures/quantile_42.png").write_text("mine")
    assert build(tmp_path, kept="2") == ([], ["figures/stale.png"])
    assert figures(tmp_path) == {"kept": "2", "edited": "mine", "quantile_42": "mine"}
    assert {path.name for path in tmp_path.iterdir()} - {folder.LOCK} == {"data", "figures"}  # Windows keeps no lock


def test_a_users_file_in_the_way_is_kept(tmp_path):
    for text in ("first", "second"):
        build(tmp_path, plot="1")
        (tmp_path / "figures/plot.png").write_text(text)
    assert build(tmp_path, plot="2").set_aside == [tmp_path / "figures/plot.yours2.png"]
    assert figures(tmp_path) == {"plot": "2", "plot.yours": "first", "plot.yours2": "second"}


@pytest.mark.parametrize("record", ["not JSON", "[1]", '{"files": {"a": 1}}'])
def test_a_foreign_record_is_kept(tmp_path, record):
    (tmp_path / "data").mkdir()
    (tmp_path / folder.RECORD).write_text(record)
    build(tmp_path, plot="1")
    assert (tmp_path / "data/run.yours.json").read_text() == record


def test_a_record_cannot_reach_outside_the_outputs(tmp_path):
    out = tmp_path / "out"
    build(out, plot="1")
    shutil.copy(out / "figures/plot.png", tmp_path / "notes")
    record = json.loads((out / folder.RECORD).read_text())
    record["files"]["../notes"] = record["files"]["figures/plot.png"]
    (out / folder.RECORD).write_text(json.dumps(record))
    build(out, plot="2")
    assert (tmp_path / "notes").exists()


@pytest.mark.parametrize("failing", range(1, 7))
@pytest.mark.parametrize("for_good", [False, True])
def test_a_failed_move_is_undone_now_or_by_the_next_build(tmp_path, monkeypatch, failing, for_good):
    build(tmp_path, a="1", b="1")
    record, move, calls = (tmp_path / folder.RECORD).read_text(), shutil.move, []

    def unreliable(source, destination):
        calls.append(source)
        if len(calls) == failing or (for_good and len(calls) > failing):
            raise PermissionError
        move(source, destination)

    monkeypatch.setattr(shutil, "move", unreliable)
    with pytest.raises(folder.HalfPublished if for_good and failing > 1 else PermissionError):
        build(tmp_path, a="2", c="2")
    monkeypatch.undo()
    if for_good:
        with folder.workspace(tmp_path):
            pass
    assert (figures(tmp_path), (tmp_path / folder.RECORD).read_text()) == ({"a": "1", "b": "1"}, record)


def test_a_failed_first_build_leaves_no_folder(tmp_path):
    with pytest.raises(ZeroDivisionError), folder.workspace(tmp_path / "new/deep"):
        raise ZeroDivisionError
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("record", ["kept", "lost"])
def test_a_file_that_is_already_what_the_build_makes_is_not_set_aside(tmp_path, record):
    """As in a checkout whose figures were regenerated elsewhere."""
    build(tmp_path, plot="1")
    (tmp_path / "figures/plot.png").write_text("2")
    if record == "lost":
        (tmp_path / folder.RECORD).unlink()
    assert build(tmp_path, plot="2") == ([], [])
    assert figures(tmp_path) == {"plot": "2"}


def test_a_folder_of_format_1_is_taken_over_whole(tmp_path):
    """The record is written out here, so that this fails if `publish` and its reader change together."""
    checksum_of_1 = "6b86b273ff34fce19d6b804eff5a3f5747ada4eaa22f1d49c01e52ddb7875b4b"
    record = {
        "format": 1,
        "parameters": {"max_attackers": 25, "rules": "fortification"},
        "versions": {"riskstats": "1.3.0", "ziamath": "0.13"},
        "files": {f"figures/{name}.png": checksum_of_1 for name in ("plot", "stale", "edited")},
    }
    for name in folder.SUBFOLDERS:
        (tmp_path / name).mkdir()
    (tmp_path / folder.RECORD).write_text(json.dumps(record))
    for name, text in {"plot": "1", "stale": "1", "edited": "mine"}.items():
        (tmp_path / f"figures/{name}.png").write_text(text)
    assert build(tmp_path, plot="2") == ([], ["figures/stale.png"])
    assert figures(tmp_path) == {"plot": "2", "edited": "mine"}
