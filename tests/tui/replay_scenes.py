"""Small logs, grammars and settings for the Replay tab's tests, which stay put when the bundled ones are made anew."""

import json
from dataclasses import dataclass

from msgspec.structs import replace

from simulator.anaphora.resolver import Settings
from simulator.speech.logs.opening import Options

CUES = {"prior": 4.0, "distance": -8.0, "missed_word": -3.0, "statement": -6.0, "own_verb": 1.0}
SALIENCE = {
    "confidence_power": 0.0, "belief_power": 1.0, "unfit": 0.005, "unknown": 0.02, "disagrees": 0.02,
    "other_role": 0.005, "oblique": 0.7, "landmark": 0.1, "later": 0.5,
}  # fmt: skip


@dataclass(frozen=True)
class FixedOptions(Options):
    def settings(self, name):
        method = replace(super().settings(name), resolver=Settings(), carried=0.3, medium_gate=0.8)
        if name == "paper":
            return replace(method, threshold=0.26, word_threshold=0.08)
        fitted = {"cues": CUES, "cues_without_frames": CUES, "signs": {"prior": -20.0}}
        return replace(method, threshold=0.5, salience=replace(method.salience, **SALIENCE), **fitted)


def write_grammar(folder, name, language, sentences, words, frames):
    folder.mkdir(parents=True)
    (folder / f"{name}.grammar").write_text("".join(f"S : {sentence}\n" for sentence in sentences), encoding="utf-8")
    voca = "".join(
        f"% {category}\n" + "".join(f"{word} a\n" for word in its.split()) for category, its in words.items()
    )
    (folder / f"{name}.voca").write_text(voca, encoding="utf-8")
    (folder / "frames.toml").write_text(f'language = "{language}"\n{frames}', encoding="utf-8")


def write_log(path, language, grammars, specialist, rows):
    """A row is what the generalist and the specialist heard, and the truth if any. `word?` was heard unsurely."""

    def output(heard):
        return [{"word": w.rstrip("?"), "confidence": 0.3 if w[-1] == "?" else 0.95} for w in heard.split()] or None

    recognizers = {"gen": "generalist", specialist: "specialist"}
    lines = [{"format": "sasshi-asr-log", "language": language, "grammars": grammars, "recognizers": recognizers}]
    for number, (free, fixed, *truth) in enumerate(rows, 1):
        line = {"id": f"u{number}", "speaker": "Sato", "outputs": {"gen": output(free), specialist: output(fixed)}}
        lines.append(line | {"truth": dict(zip(("text", "recognizer", "antecedents"), truth, strict=False)) or None})
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return path


_TEA_FRAMES = """
roles = { obj = ["DRINK_N", "CLOTH_N"] }
pronouns.IT = { role = "obj" }
verbs.bring = { words = ["BRING_V"], required = ["obj"] }
verbs.drink = { words = ["DRINK_V"], required = ["obj"], fillers.obj = ["DRINK_N"] }
"""
_TEA = {
    "en": (
        ["BRING_V THE DRINK_N", "BRING_V THE CLOTH_N", "BRING_V IT", "DRINK_V IT"],
        {"BRING_V": "bring", "DRINK_V": "drink", "THE": "the", "IT": "it", "DRINK_N": "tea", "CLOTH_N": "towel"},
        [
            ("the tea is getting cold", "bring? the tea", "The tea is getting cold.", "gen"),
            ("bring the trowel?", "bring the towel", "Bring the towel.", "robot"),
            ("drink it", "drink it", "Drink it.", "robot", {"obj": "tea"}),
            ("spring? is? here?", "bring it", "Bring it.", "robot", {"obj": "tea"}),
        ],
    ),
    "ja": (
        ["DRINK_N WO BRING_V", "CLOTH_N WO BRING_V", "IT WO BRING_V", "IT WO DRINK_V", "DRINK_V"],
        {"BRING_V": "取って", "DRINK_V": "飲みたい", "WO": "を", "IT": "それ", "DRINK_N": "紅茶", "CLOTH_N": "タオル"},
        [
            ("紅茶 が 冷めて しまい ます", "紅茶 を? 取って?", "紅茶が冷めてしまいます。", "gen"),
            ("タオル を 撮って?", "タオル を 取って", "タオルを取って。", "robot"),
            ("それ を 飲みたい", "それ を 飲みたい", "それを飲みたい。", "robot", {"obj": "紅茶"}),
            ("空? が? 曇って? きた?", "それ を 取って", "それを取って。", "robot", {"obj": "紅茶"}),
        ],
    ),
}


def tea_log(folder, language="en", times=1):
    """Talk, an order, an order with "it", and an order that is taken for talk."""
    sentences, words, rows = _TEA[language]
    write_grammar(folder / "tea", "robot", language, sentences, words, _TEA_FRAMES)
    return write_log(folder / f"tea.{language}.jsonl", language, "tea", "robot", rows * times)


def estate_log(folder, rows):
    frames = """
    roles = { obj = ["NTH"] }
    pronouns.IT = { role = "obj" }
    verbs.ask_size = { words = ["SIZE_Q"], required = ["obj"] }
    """
    words = {"SIZE_Q": "how_big_is", "IT": "it", "THE": "the", "NTH": "first_one second_one last_one"}
    write_grammar(folder / "realestate" / "en", "inquiry", "en", ["SIZE_Q IT", "SIZE_Q THE NTH"], words, frames)
    return write_log(folder / "estate.jsonl", "en", "realestate/en", "inquiry", rows)
