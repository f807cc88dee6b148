"""This turn: the moves that were read from it, with their scores, and the homes that its words might have meant."""

from textual.content import Content

from simulator.tui.dialogue.reading import reading_lines
from simulator.tui.dialogue.scene import Scene
from simulator.tui.widgets.panel import Row, RowPanel
from simulator.tui.widgets.styles import MUTED
from simulator.understanding.moves import Reply

_YES_OR_NO = ("proposal", "change", "see", "apply", "restart", "leave")
_MOST_CANDIDATES = 3


class TurnPanel(RowPanel):
    def show(self, scene: Scene) -> None:
        self.border_title = scene.say("this_turn")
        self.fill(lambda width: [Row([*_moves(scene, width), *_candidates(scene, width)])])


def _moves(scene: Scene, width: int) -> list[Content]:
    if (reading := scene.turn.reading) is None:
        return []
    question = scene.before.question
    answers = question is not None and (question.kind in _YES_OR_NO or all(isinstance(m, Reply) for m in reading.moves))
    return reading_lines(reading, scene.painter, width, answers=answers)


def _candidates(scene: Scene, width: int) -> list[Content]:
    lines = []
    for rank, candidate in enumerate(scene.turn.candidates[:_MOST_CANDIDATES]):
        factors = " × ".join(f"{factor:.2f}" for factor in candidate.factors.values())
        figure = Content.assemble((f"{factors} = " * (width >= 52), MUTED), f"{candidate.score:.3f}")
        name = Content(f"{'  ' if rank else '▸ '}{candidate.word}")
        line = name.truncate(width - figure.cell_length, ellipsis=True, pad=True) + figure
        lines.append(line.stylize(MUTED if rank else "bold"))
    return [Content.styled(scene.say("refers"), MUTED), *lines] if lines else []
