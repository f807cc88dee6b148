"""One recording: takes in, a log out, picking up where an interrupted one stopped."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from simulator.errors import UserError
from simulator.language import Language
from simulator.speech.grammar.frames import read_frames
from simulator.speech.grammar.julian import choose_grammars, read_grammars
from simulator.speech.logs.format import Header, Role, Utterance, write_log
from simulator.speech.recording.medium import MEDIUM, derive_medium
from simulator.speech.recording.script import DEFAULT_GRAMMARS, GENERALIST, Take, check_classes

if TYPE_CHECKING:
    from simulator.speech.recording.audio import Audio

DEFAULT_MODEL = "openai/whisper-large-v3-turbo"
DEFAULT_NOISE = (30.0, 20.0, 15.0)
DEFAULT_WINDOW = 12
_EXTRA = ("torch", "transformers", "soundfile", "soxr", "piper", "pyopenjtalk", "pocketsphinx")


@dataclass(frozen=True)
class Settings:
    language: Language
    #: A bundled name, or a folder.
    grammars: str = DEFAULT_GRAMMARS
    model: str | None = None
    #: Signal-to-noise ratios in decibels; each spoken line gets one of them.
    noise: tuple[float, ...] = DEFAULT_NOISE
    window: int = DEFAULT_WINDOW
    threads: int = 1


def record(takes: Sequence[Take], log: Path, settings: Settings, progress: Callable[[int, int], None]) -> int:
    """Add to the log each take that it lacks, and return how many those were."""
    if not all(map(find_spec, _EXTRA)):
        raise UserError("Recording needs more packages. In a checkout of sasshi, run: pip install '.[record]'")
    folder = choose_grammars(settings.grammars, settings.language)
    grammars = read_grammars(folder)
    if GENERALIST in grammars:
        raise UserError(f"{folder / GENERALIST}.grammar: that is the generalist's name. Rename the grammar.")
    specialists = [name for name in grammars if name != MEDIUM]
    check_classes(takes, specialists)
    if MEDIUM not in grammars:
        grammars[MEDIUM] = derive_medium(grammars.values(), read_frames(folder, grammars))

    from simulator.speech.recording.audio import check_audio
    from simulator.speech.recording.recognizers import Recognizers, describe
    from simulator.speech.recording.whisper import Whisper

    for take in takes:
        if take.audio:
            check_audio(take.audio)
    model = settings.model or DEFAULT_MODEL
    roles: dict[str, Role] = {GENERALIST: "generalist", **dict.fromkeys(specialists, "specialist"), MEDIUM: "medium"}
    source = f"{describe(settings.language, model, settings.window)}. Audio: {_describe_audio(takes, settings)}."
    # A folder of one's own is stored by its whole path, so that the log replays from anywhere.
    named = str(own.resolve()) if (own := Path(settings.grammars)).is_dir() else settings.grammars
    header = Header(language=settings.language, grammars=named, source=source, recognizers=roles)
    kept, done = _recorded(log, header, takes)
    pending = [take for take in takes if take.id not in done]
    if not pending:
        return 0
    progress(len(takes) - len(pending), len(takes))
    whisper = Whisper(model, settings.language, settings.window, settings.threads)
    recognizers = Recognizers(whisper, grammars, settings.language)
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("ab") as stream:
        stream.truncate(kept)
        write_log(stream, [] if kept else [header])
        for count, take in enumerate(pending, len(takes) - len(pending) + 1):
            audio, description = _sound(take, settings)
            free, held = recognizers.recognise(audio)
            outputs = {GENERALIST: free, **{name: held[name] for name in (*specialists, MEDIUM)}}
            write_log(stream, [take.utterance(outputs, description)])
            progress(count, len(takes))
    return len(pending)


def _recorded(log: Path, header: Header, takes: Sequence[Take]) -> tuple[int, set[str]]:
    """How many bytes of an earlier log are whole lines, and the ids in them. Any other file is left alone."""
    content = log.read_bytes() if log.exists() else b""
    if not content:
        return 0, set()
    kept = content.rfind(b"\n") + 1
    first, *lines = content[:kept].splitlines() or [b""]
    cure = "Name another --into, or delete it to record afresh."
    try:
        same_settings = msgspec.json.decode(first, type=Header) == header
        utterances = [msgspec.json.decode(line, type=Utterance) for line in lines]
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{log}: exists, and is not a log that can be resumed. {cure}") from error
    if not same_settings:
        raise UserError(f"{log}:1: recorded with other settings. {cure}")
    truths = {take.id: take.utterance({}).truth for take in takes}
    for number, utterance in enumerate(utterances, 2):
        if truths.get(utterance.id, utterance.truth) != utterance.truth:
            raise UserError(f"{log}:{number}: the script's line {utterance.id} has changed since. {cure}")
    return kept, {utterance.id for utterance in utterances}


def _describe_audio(takes: Sequence[Take], settings: Settings) -> str:
    from simulator.speech.recording.voices import SYNTHESISERS

    levels = ", ".join(f"{decibels:g}" for decibels in settings.noise)
    spoken = f"synthesised by {SYNTHESISERS[settings.language]}, in pink noise at {levels} dB SNR"
    return " and ".join(sorted({"files as given" if take.audio else spoken for take in takes}))


def _sound(take: Take, settings: Settings) -> tuple["Audio", str]:
    """A take's audio and its description. A speaker keeps one voice through a dialogue; noise changes by the line."""
    from simulator.speech.recording.audio import MAX_SECONDS, RATE, add_noise, read_audio
    from simulator.speech.recording.voices import VOICES

    if take.audio:
        return read_audio(take.audio), take.audio.name
    voices = VOICES[settings.language]
    voice = voices[zlib.crc32(f"{take.dialogue} {take.speaker or take.id}".encode()) % len(voices)]
    seed = zlib.crc32(take.text.encode())
    decibels = settings.noise[seed % len(settings.noise)]
    speech = voice.say(take.text, settings.threads)[: (MAX_SECONDS - 1) * RATE]
    return add_noise(speech, decibels, seed), f"{voice.name}, {decibels:g} dB"
