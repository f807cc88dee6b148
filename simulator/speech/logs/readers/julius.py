"""What Julius's two formats share: results come by instance and grammar, and must be given recognizers' names."""

from collections import defaultdict
from dataclasses import dataclass, field

from simulator.speech.logs.format import Role
from simulator.speech.logs.readers.common import UNNAMED, FileContents, Output, Record

DEFAULT_INSTANCE = "_default"


@dataclass
class JuliusResults:
    """Gathers a file's results. An instance with several grammars counts as one recognizer for each."""

    reading: FileContents
    roles: dict[str, Role] = field(default_factory=dict)
    #: For each instance, its grammars' names by number.
    grammars: defaultdict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    _utterances: list[tuple[Record, dict[tuple[str, str | None], Output]]] = field(default_factory=list)

    def begin(self, record: Record) -> None:
        self._utterances.append((record, {}))

    def has(self, instance: str) -> bool:
        """Whether the instance has already answered for the present utterance."""
        return bool(self._utterances) and any(instance == name for name, _ in self._utterances[-1][1])

    def add(self, instance: str, grammar: str | None, output: Output) -> None:
        """Of an N-best list, the first result of each grammar is kept."""
        if not self._utterances:
            self.begin(Record())
        if grammar is not None:
            self.grammars[instance].setdefault(grammar, "")
        self._utterances[-1][1].setdefault((instance, grammar), output)

    def finish(self, last_line: int) -> FileContents:
        answered = [{instance for instance, _ in results} for _, results in self._utterances[-2:]]
        if len(answered) == 2 and answered[1] - {UNNAMED} and (missing := answered[0] - answered[1] - {UNNAMED}):
            self.reading.note(last_line, f"the log ends before the results of {', '.join(sorted(missing))}")
        for record, results in self._utterances:
            for (instance, grammar), output in results.items():
                if (name := self._name(instance, grammar)) is not None:
                    record.outputs[name] = output
                    if instance in self.roles:
                        self.reading.roles[name] = self.roles[instance]
            if results:
                self.reading.records.append(record)
        return self.reading

    def _name(self, instance: str, grammar: str | None) -> str | None:
        grammars = self.grammars[instance]
        if len(grammars) > 1:
            return None if grammar is None else grammars[grammar] or f"{instance}gram{grammar}"
        return instance or next(iter(grammars.values()), UNNAMED)
