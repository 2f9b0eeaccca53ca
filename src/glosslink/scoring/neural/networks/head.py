"""Two encodings to five labels. The UNIOR paper leaves this step open."""

import torch
from torch import Tensor, nn

from glosslink.data.labels import LABELS, NONE

START = 16.0  # the similarity's first weight against `none`


class Head(nn.Module):
    """A dense layer over the Manhattan similarity, and the difference with and without its sign.

    It starts as the similarity alone, which small data would not find among the other inputs.
    """

    def __init__(self, size: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.dense = nn.Linear(1 + 2 * size, len(LABELS))
        with torch.no_grad():
            self.dense.weight.zero_()
            self.dense.bias.zero_()
            self.dense.weight[NONE, 0] = -START
            self.dense.bias[NONE] = START / 2

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        difference = left - right
        similarity = torch.exp(-difference.abs().sum(dim=1, keepdim=True))
        detail = torch.cat([difference.abs(), difference], dim=1) * difference.shape[1] ** 0.5
        return self.dense(torch.cat([similarity, self.dropout(detail)], dim=1))
