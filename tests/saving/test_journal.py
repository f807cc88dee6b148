import errno
import json
import os
import stat
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from simulator.errors import UserError
from simulator.listings.importing.importer import import_listings
from simulator.saving.export import export_conversation
from simulator.saving.journal import read_journal, saved_conversations
from simulator.saving.saved_conversation import begin_sitting
from simulator.understanding.corpus import parse_line

pytestmark = pytest.mark.usefixtures("home")


def said(sitting):
    return [turn.customer for turn in sitting.conversation.turns[1:]]


def talk(sitting, *texts):
    for text in texts:
        sitting.conversation.say(text)
        assert sitting.save() is None
    return sitting


def test_resume_brings_back_the_turns_and_the_state():
    first = talk(begin_sitting(), "I will live alone.", "yes", "under 90k", "I have a cat")
    second = begin_sitting(resume="last")
    assert second.conversation.turns == first.conversation.turns
    talk(second, "yes", "undo")
    assert second.conversation.state.entries == first.conversation.state.entries
    assert saved_conversations() == [first.journal.path]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
def test_only_the_user_can_read_it():
    path = talk(begin_sitting(), "yes").journal.path
    assert (stat.S_IMODE(path.stat().st_mode), stat.S_IMODE(path.parent.stat().st_mode)) == (0o600, 0o700)


def test_a_killed_process_loses_no_finished_turn():
    command = [sys.executable, "-m", "simulator", "chat", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as chat:
        chat.stdin.write("under 90k\n猫がいます\n")
        chat.stdin.flush()
        replies = [json.loads(chat.stdout.readline())["reply"] for _ in range(3)]
        chat.kill()
    assert [turn.reply for turn in begin_sitting(resume="last").conversation.turns] == replies


def test_two_copies_of_one_conversation_each_keep_their_turns():
    name = str(talk(begin_sitting(), "under 90k").journal.path)
    one, other = begin_sitting(resume=name), begin_sitting(resume=name)
    talk(one, "in Nakano")
    talk(other, "in Ueno")
    talk(one, "a balcony")
    assert said(begin_sitting(resume=str(one.journal.path))) == ["under 90k", "in Nakano", "a balcony"]
    assert said(begin_sitting(resume=str(other.journal.path))) == ["under 90k", "in Ueno"]


def test_a_full_disk_is_reported_and_made_good_later(monkeypatch):
    sitting = talk(begin_sitting(), "under 90k")

    def torn_write(self, lines):
        with self.path.open("ab") as file:
            file.write(lines[:40])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(type(sitting.journal), "_append", torn_write)
        sitting.conversation.say("in Nakano")
        assert "No space left" in sitting.save()
    meanwhile = begin_sitting(resume="last")
    assert (said(meanwhile), "damaged" in meanwhile.notice) == (["under 90k"], True)
    talk(sitting, "a balcony")
    assert said(begin_sitting(resume="last")) == ["under 90k", "in Nakano", "a balcony"]


def test_replaced_listings_keep_the_conditions(tmp_path):
    def database(rows):
        lines = ["rent,bedrooms", *(f"{50_000 + 1000 * n}円,1" for n in range(rows))]
        (tmp_path / "homes.csv").write_text("\n".join(lines), encoding="utf-8")
        import_listings(tmp_path / "homes.csv", tmp_path / "homes.db")

    database(30)
    talk(begin_sitting(listings=tmp_path / "homes.db"), "under 90k", "show").conversation.listings.close()
    database(2)
    resumed = talk(begin_sitting(resume="last"), "show")
    assert (resumed.conversation.results.count, len(resumed.conversation.state.conditions)) == (2, 1)


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "new.jsonl").write_text('{"format": "sasshi-conversation", "version": 3}\n', encoding="utf-8")
    with pytest.raises(UserError, match="newer sasshi"):
        begin_sitting(resume=str(tmp_path / "new.jsonl"))


@pytest.fixture
def both_formats():
    old = Path(__file__).with_name("format-1") / "short.jsonl"
    return old.read_bytes(), talk(begin_sitting(resume=str(old)), "show").journal.path.read_bytes()


@settings(derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck))
@given(st.booleans(), st.floats(0, 1), st.integers(0, 40), st.binary(max_size=4))
def test_damage_anywhere_keeps_the_turns_before_it(tmp_path, both_formats, is_new, place, cut, noise):
    whole = both_formats[is_new]
    start = int(place * len(whole))
    (tmp_path / "damaged").write_bytes(whole[:start] + noise + whole[start + cut :])
    try:
        turns = read_journal(tmp_path / "damaged")[1]
    except UserError:
        assert start <= whole.index(b"\n")
    else:
        assert len(turns) >= whole[:start].count(b"\n") - 1


def test_exports_keep_the_users_text_as_text():
    talk(begin_sitting(), "I have a cat <script>alert(1)</script> *x* [a](b) [[c|~rent]]")
    page, markdown = (export_conversation("last", style)[0] for style in ("html", "markdown"))
    assert "<mark" in page
    assert "<script" not in page
    assert r"\<script\>alert(1)\</script\> \*x\* \[a\](b)" in markdown.replace("<u>", "").replace("</u>", "")
    assert "((c/~rent))" in parse_line(export_conversation("last", "corpus")[0].split("\n")[1]).chunk.customer


def test_the_customers_answers_are_the_corpus_labels():
    talk(begin_sitting(), "I have a cat", "yes", "I drive to work", "no", "I have a toddler", "yes", "undo")
    cat, _, car, _, toddler = map(parse_line, export_conversation("last", "corpus")[0].split("\n")[1:-1])
    assert [(mark.field, mark.mode, mark.value) for mark in cat.marks] == [("rental_conditions", "implicit", "pets")]
    assert (car.marks, car.may) == ((), frozenset())
    assert toddler.marks == ()
    assert "surrounding_facilities" in toddler.may


def test_turns_are_forced_to_the_disk_without_holding_up_the_reply(monkeypatch):
    may_finish, flushed = threading.Event(), threading.Event()
    monkeypatch.setattr(os, "fsync", lambda descriptor: (may_finish.wait(30), flushed.set()))
    talk(begin_sitting(), "under 90k")
    assert not flushed.is_set()
    may_finish.set()
    assert flushed.wait(30)


def test_a_change_of_model_is_resumed():
    sitting = talk(begin_sitting(), "under 90k")
    sitting.use_model("svm")
    talk(sitting, "yes")
    assert begin_sitting(resume="last").model == "svm"


def test_a_budget_is_asked_for_again_when_the_currency_changes(tmp_path):
    def database(rents):
        (tmp_path / "homes.csv").write_text(
            "\n".join(["rent,bedrooms", *(f"{rent},1" for rent in rents)]), encoding="utf-8"
        )
        import_listings(tmp_path / "homes.csv", tmp_path / "homes.db")

    database(f"{50 + n}000円" for n in range(30))
    talk(begin_sitting(listings=tmp_path / "homes.db"), "under 70k").conversation.listings.close()
    database(f"£{900 + 50 * n}" for n in range(30))
    conversation = begin_sitting(resume="last").conversation
    assert (conversation.state.conditions, conversation.state.question.topic) == ((), "rent")
    assert "priced in pounds" in conversation.turns[-1].reply


def test_the_handover_note_has_what_the_staff_need(scripted):
    sitting = begin_sitting()
    sitting.conversation.model = scripted
    turns = [
        "I [[keep two cats|~rental_conditions=pets]]",
        "yes",
        "[[up to 120k|!rent]]",
        "show",
        "{keep: keep [[2|@]]}",
    ]
    turns += [
        "{ask: Is [[1|@]] [[*haunted*|?other]]?}",
        "{view: I'd see [[1|@]] on [[2031-05-10|!available_date]] at 2pm}",
    ]
    first, second, _ = talk(sitting, *map(scripted.teach, turns)).conversation.state.presented
    sections = dict(part.split("\n", 1) for part in export_conversation("last", "handover")[0].split("\n## "))
    assert "Pet: “keep two cats”" in sections["About the customer"]
    assert "pets allowed (confirmed): “keep two cats”" in sections["What they need, and why"]
    assert "rent up to ¥120,000 (stated): “up to 120k”" in sections["What they need, and why"]
    assert f"(ref. {second})" in sections["Shortlist"]
    assert "Saturday 10 May 2031 at 2pm" in sections["Viewings to confirm"]
    assert all(words in sections["Questions to check"] for words in (r"“Is 1 \*haunted\*?”", f"(ref. {first})"))
