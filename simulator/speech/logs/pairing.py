"""Which grammar each specialist used, where the log calls it something else: `gram0`, `Patient`, `A`."""

from collections.abc import Mapping

from simulator.speech.grammar.julian import Grammar
from simulator.speech.logs.format import Utterance
from simulator.speech.logs.readers.common import Log
from simulator.speech.selection.sounds import MAX_WORDS

_SAMPLE = 100


def pair_grammars(log: Log, grammars: Mapping[str, Grammar]) -> dict[str, str]:
    """For each specialist with no grammar of its name, the spare one that accepts most of its first outputs."""
    strangers = [name for name in log.header.named("specialist") if name not in grammars]
    spare = [grammar for name, grammar in grammars.items() if name not in {*log.header.recognizers, "medium"}]
    if not strangers or not spare:
        return {}
    sample = [entry for entry in log.entries[:_SAMPLE] if isinstance(entry, Utterance)]
    pairs = {}
    for name in strangers:
        outputs = [[word.word for word in words[:MAX_WORDS]] for one in sample if (words := one.outputs.get(name))]
        accepted = {grammar.name: sum(grammar.parse(words) is not None for words in outputs) for grammar in spare}
        best = max(accepted, key=accepted.__getitem__)
        if 2 * accepted[best] >= len(outputs) > 0:
            pairs[name] = best
    return pairs
