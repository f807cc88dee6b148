"""Fine-tuning the encoder to tag tokens with fields, and turns with answers and acts."""

import random
from typing import Any

import msgspec
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, logging

from simulator.training.checkpoint import Checkpoint
from simulator.training.job import Job
from simulator.training.neural.batches import IGNORED, PADDING, Batches, Tensors, find_labels
from simulator.training.neural.export import export
from simulator.training.neural.vocabulary import cut_vocabulary
from simulator.understanding.models.neural import ANSWERS, MODES, MODIFIERS, Labels

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
EPOCHS = 12
_ENCODER_RATE, _HEAD_RATE, _LAYER_DECAY, _WARM_UP = 1.6e-4, 2e-3, 0.91, 0.04


class Tagger(nn.Module):
    def __init__(self, labels: Labels, rows: list[int]) -> None:
        super().__init__()
        # On a CPU and short inputs, the fused attention kernel and dropout inside attention cost more than they give.
        self.encoder = AutoModel.from_pretrained(
            ENCODER, add_pooling_layer=False, attn_implementation="eager", attention_probs_dropout_prob=0.0
        )
        embeddings = self.encoder.get_input_embeddings().weight[rows].detach()
        # Frozen, so that words which the corpus lacks stay comparable with those that it has.
        self.encoder.set_input_embeddings(nn.Embedding.from_pretrained(embeddings, freeze=True))  # type: ignore[no-untyped-call]
        width = embeddings.shape[1]
        self.token_head = nn.Linear(width, len(labels.topics) + len(MODES) + len(MODIFIERS))
        self.turn_head = nn.Linear(2 * width, len(ANSWERS) + len(labels.acts))
        nn.init.constant_(self.token_head.bias[: len(labels.topics)], -6)

    def forward(self, ids: Tensor, segments: Tensor) -> tuple[Tensor, Tensor]:
        states = self.encoder(input_ids=ids, token_type_ids=segments, attention_mask=ids != PADDING).last_hidden_state
        customer = segments.unsqueeze(-1).to(states.dtype)
        turn = torch.cat([states[:, 0], (states * customer).sum(1) / customer.sum(1)], dim=-1)
        return self.token_head(states), self.turn_head(turn)


def train(job: Job) -> None:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    torch.manual_seed(job.seed)
    labels = find_labels(job.examples)
    texts = [text for example in job.examples for text in (example.chunk.agent, example.chunk.customer)]
    tokenizer, rows = cut_vocabulary(Tokenizer.from_pretrained(ENCODER), texts)
    tagger = Tagger(labels, rows).train()
    groups = _parameter_groups(tagger)
    rates = [group["lr"] for group in groups]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    batches, epochs = Batches(job.examples, tokenizer, labels), job.epochs or EPOCHS
    checkpoint = Checkpoint(job, tagger, optimizer)
    for epoch in range(checkpoint.resume(), epochs):
        # Seeded by epoch, so that a resumed run ends where an unbroken one would.
        torch.manual_seed(job.seed * 1000 + epoch)
        steps = batches.epoch(random.Random(f"{job.seed} {epoch}"))
        for step, batch in enumerate(steps):
            done = (epoch + (step + 0.5) / len(steps)) / epochs
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            with torch.autocast("cpu", torch.bfloat16, enabled=_has_fast_bfloat16()):
                tokens, turn = tagger(batch.ids, batch.segments)
            _loss(tokens.float(), turn.float(), batch).backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(tagger.parameters(), 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            job.report(round(done * 1000), 1000)
        checkpoint.save(epoch + 1)
    export(tagger.eval(), job.folder / "encoder.onnx")
    tokenizer.save(str(job.folder / "tokenizer.json"), pretty=False)
    (job.folder / "labels.json").write_bytes(msgspec.json.encode(labels))
    checkpoint.discard()


def _has_fast_bfloat16() -> bool:
    return bool(torch.cpu._is_avx512_bf16_supported())


def _parameter_groups(tagger: Tagger) -> list[dict[str, Any]]:
    """Lower layers learn more slowly: they hold what pretraining knew about words."""
    embeddings = [parameter for parameter in tagger.encoder.embeddings.parameters() if parameter.requires_grad]
    layers = [embeddings, *(list(layer.parameters()) for layer in tagger.encoder.encoder.layer)]
    heads = [*tagger.token_head.parameters(), *tagger.turn_head.parameters()]
    return [
        {"params": heads, "lr": _HEAD_RATE},
        *({"params": layer, "lr": _ENCODER_RATE * _LAYER_DECAY**depth} for depth, layer in enumerate(reversed(layers))),
    ]


def _loss(tokens: Tensor, turn: Tensor, batch: Tensors) -> Tensor:
    topics, modes, modifiers = torch.split(tokens, [batch.topics.shape[-1], len(MODES), len(MODIFIERS)], dim=-1)
    real, marked, truth = batch.ids != PADDING, batch.modes != IGNORED, batch.topics.float()
    binary = functional.binary_cross_entropy_with_logits

    def choice(logits: Tensor, target: Tensor) -> Tensor:
        return functional.cross_entropy(logits, target, ignore_index=IGNORED, reduction="sum", label_smoothing=0.02)

    # A field is found by its highest token, so that token is judged once more on its own.
    peaks = topics.masked_fill(~real.unsqueeze(-1), -1e4).amax(1)
    by_chunk = binary(peaks, truth.amax(1), batch.judged, reduction="sum")
    by_token = binary(topics, truth, real.unsqueeze(-1) * batch.judged.unsqueeze(1), reduction="sum")
    manner = choice(modes[marked], batch.modes[marked])
    # Modifiers are rare, and a missed "not" turns a wish into its opposite.
    manner += binary(modifiers[marked], batch.modifiers[marked], reduction="sum", pos_weight=torch.tensor(3.0))
    answer, act = choice(turn[:, : len(ANSWERS)], batch.answer), choice(turn[:, len(ANSWERS) :], batch.act)
    return (0.5 * by_chunk + 0.25 * by_token + 0.35 * manner + 2 * answer + 1.5 * act) / len(batch.ids)
