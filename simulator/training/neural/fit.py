"""Fine-tuning the encoder to tag tokens with fields and acts, and turns with answers."""

import random
from typing import Any

import msgspec
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from transformers import logging

from simulator.training.checkpoint import Checkpoint
from simulator.training.job import Job
from simulator.training.neural.batches import IGNORED, PADDING, Batches, Tensors, find_labels
from simulator.training.neural.export import export
from simulator.training.neural.network import RECIPES, Tagger
from simulator.training.neural.vocabulary import cut_vocabulary
from simulator.understanding.models.decoding import Labels

_HEAD_RATE, _LAYER_DECAY, _WARM_UP = 2e-3, 0.92, 0.04
#: An epoch of the bundled corpus takes over half an hour, so it is saved in parts.
_CHUNKS_A_STAGE = 10_000


def train(job: Job) -> None:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    torch.manual_seed(job.seed)
    recipe, labels = RECIPES[job.encoder], find_labels(job.examples)
    texts = [text for example in job.examples for text in (example.chunk.agent, example.chunk.customer)]
    tokenizer, rows = cut_vocabulary(Tokenizer.from_pretrained(recipe.name), texts)
    tagger = Tagger(recipe, labels, rows)
    groups = _parameter_groups(tagger, recipe.rate)
    rates = [group["lr"] for group in groups]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    batches, epochs = Batches(job.examples, tokenizer, labels), job.epochs or recipe.epochs
    stages = 1 + len(job.examples) // _CHUNKS_A_STAGE
    checkpoint = Checkpoint(job, tagger, optimizer, stages_an_epoch=stages)
    steps: list[Tensors] = []
    for stage in range(checkpoint.resume(), epochs * stages):
        epoch, part = divmod(stage, stages)
        # Seeded afresh, so that a resumed run ends where an unbroken one would.
        torch.manual_seed(job.seed * 1000 + stage)
        if not (part and steps):
            steps = batches.epoch(epoch, random.Random(f"{job.seed} {epoch}"))
        for step in range(part * len(steps) // stages, (part + 1) * len(steps) // stages):
            batch = steps[step]
            done = (epoch + (step + 0.5) / len(steps)) / epochs
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            with torch.autocast("cpu", torch.bfloat16, enabled=_has_fast_bfloat16()):
                tokens, turn = tagger(batch.ids, batch.segments)
            _loss(labels, tokens.float(), turn.float(), batch).backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(tagger.parameters(), 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            job.report(round(done * 1000), 1000)
        checkpoint.save(stage + 1)
    export(tagger, job.folder / "encoder.onnx")
    tokenizer.save(str(job.folder / "tokenizer.json"), pretty=False)
    (job.folder / "labels.json").write_bytes(msgspec.json.encode(labels))
    checkpoint.discard()


def _has_fast_bfloat16() -> bool:
    return bool(torch.cpu._is_avx512_bf16_supported())


def _parameter_groups(tagger: Tagger, rate: float) -> list[dict[str, Any]]:
    """Lower layers learn more slowly: they hold what pretraining knew about words."""
    new = [*tagger.token_head.parameters(), *tagger.turn_head.parameters(), *tagger.sides.parameters()]
    return [
        {"params": new, "lr": _HEAD_RATE},
        *(
            {"params": list(layer.parameters()), "lr": rate * _LAYER_DECAY**depth}
            for depth, layer in enumerate(reversed(tagger.tuned))
        ),
    ]


def _loss(labels: Labels, tokens: Tensor, turn: Tensor, batch: Tensors) -> Tensor:
    topics, modes, modifiers, acts = torch.split(tokens, labels.widths, dim=-1)
    real, marked, truth = batch.ids != PADDING, batch.modes != IGNORED, batch.topics.float()
    binary = functional.binary_cross_entropy_with_logits

    def choice(logits: Tensor, target: Tensor) -> Tensor:
        return functional.cross_entropy(logits, target, ignore_index=IGNORED, reduction="none", label_smoothing=0.02)

    # A field is found by its highest token, so that token is judged once more on its own.
    peaks = topics.masked_fill(~real.unsqueeze(-1), -1e4).amax(1)
    by_chunk = binary(peaks, truth.amax(1), batch.judged.float(), reduction="sum")
    judged = (real & batch.located.unsqueeze(1)).unsqueeze(-1) & batch.judged.unsqueeze(1)
    by_token = binary(topics, truth, judged.float(), reduction="sum")
    manner = choice(modes[marked], batch.modes[marked]).sum()
    # Modifiers are rare, and a missed "not" turns a wish into its opposite.
    manner += binary(modifiers[marked], batch.modifiers[marked], reduction="sum", pos_weight=torch.tensor(3.0))
    # By the root of their length, so that "undo" is not drowned by long turns.
    by_act = choice(acts.transpose(1, 2), batch.acts).sum(1) / batch.segments.sum(1).sqrt()
    likeliest = (acts.softmax(-1) * batch.segments.unsqueeze(-1)).amax(1).clamp(1e-4, 1 - 1e-4)
    known = batch.acts_held != IGNORED
    by_act_held = functional.binary_cross_entropy(likeliest[known], batch.acts_held[known].float(), reduction="sum")
    answer = choice(turn, batch.answer).sum()
    total = 0.5 * by_chunk + 0.25 * by_token + 0.55 * manner + 0.9 * by_act.sum() + 0.5 * by_act_held + 1.5 * answer
    return total / len(batch.ids)
