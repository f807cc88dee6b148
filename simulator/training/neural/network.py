"""The tagger: a pretrained encoder, with one head for each token and one for the turn's answer."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoModel

from simulator.training.job import EncoderSize
from simulator.training.neural.batches import PADDING
from simulator.understanding.models.decoding import ANSWERS, Labels
from simulator.understanding.models.pieces import LONGEST_WINDOW


class Recipe(NamedTuple):
    name: str
    epochs: int
    #: The learning rate of the top layer.
    rate: float
    #: The lowest layers are left as they are, which saves a quarter of the time.
    frozen: int
    first_position: int


RECIPES: dict[EncoderSize, Recipe] = {
    "large": Recipe("sentence-transformers/paraphrase-multilingual-mpnet-base-v2", 5, 1.2e-4, 4, 2),
    "small": Recipe("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 12, 2.4e-4, 2, 0),
}


class Tagger(nn.Module):
    def __init__(self, recipe: Recipe, labels: Labels, rows: list[int]) -> None:
        super().__init__()
        # On a CPU and short inputs, the fused attention kernel and dropout inside attention cost more than they give.
        encoder = AutoModel.from_pretrained(
            recipe.name, add_pooling_layer=False, attn_implementation="eager", attention_probs_dropout_prob=0.0
        )
        # Frozen, so that words which the corpus lacks stay comparable with those that it has.
        embeddings = encoder.embeddings.requires_grad_(False)
        self.words = embeddings.word_embeddings.weight[rows]
        positions = embeddings.position_embeddings.weight[recipe.first_position :][:LONGEST_WINDOW]
        self.positions = positions + embeddings.token_type_embeddings.weight[0]
        self.norm = embeddings.LayerNorm
        self.frozen = encoder.encoder.layer[: recipe.frozen].requires_grad_(False).eval()
        self.tuned = encoder.encoder.layer[recipe.frozen :].train()
        width = self.words.shape[1]
        #: Tells the tuned layers who said each token.
        self.sides = nn.Embedding(2, width)
        self.token_head = nn.Linear(width, sum(labels.widths))
        self.turn_head = nn.Linear(2 * width, len(ANSWERS))
        nn.init.normal_(self.sides.weight, std=0.02)
        nn.init.constant_(self.token_head.bias[: len(labels.topics)], -6)

    def forward(self, ids: Tensor, segments: Tensor) -> tuple[Tensor, Tensor]:
        mask = (ids == PADDING)[:, None, None] * -1e4
        states = self.norm(self.words[ids] + self.positions[: ids.shape[1]])
        for layer in self.frozen:
            states = layer(states, mask)
        states = states + self.sides(segments)
        for layer in self.tuned:
            states = layer(states, mask)
        customer = segments.unsqueeze(-1).to(states.dtype)
        turn = torch.cat([states[:, 0], (states * customer).sum(1) / customer.sum(1)], dim=-1)
        return self.token_head(states), self.turn_head(turn)
