"""Both sides of the network (sections 3.2 to 3.4), from pixels and from frozen BERT's features."""

from typing import NamedTuple

from torch import Tensor, nn

from core.models.esfe_isn.bert_top import BertTop
from core.models.esfe_isn.esfe import ESFE, Baseline
from core.models.esfe_isn.isn import ISN
from core.models.esfe_isn.per_part import PartNorm
from core.models.resnet import WIDTH, normalise, resnet50


class Parts(NamedTuple):
    """The global feature, which search uses, is `refined` with its parts end to end."""

    rough: Tensor  # (B, N, width): h
    refined: Tensor  # f; without ISN, h again
    weights: Tensor | None  # (B, N, N): ISN's alpha


class Network(nn.Module):
    def __init__(
        self,
        parts: int = 6,
        width: int = WIDTH,
        esfe: bool = True,
        isn: bool = True,
        word_attention: bool = False,
        bert_layers: int = 12,
        tuned_layers: int = 0,
        pretrained: bool = False,
    ) -> None:
        super().__init__()
        resnet, self._parts = resnet50(pretrained), parts
        self.stage0 = nn.Sequential(resnet.conv1, resnet.bn1, resnet.relu, resnet.maxpool)
        self.stage1, self.stage2, self.stage3, self.stage4 = resnet.layer1, resnet.layer2, resnet.layer3, resnet.layer4
        self.narrow = nn.Identity() if width == WIDTH else nn.Linear(WIDTH, width, bias=False)
        self.bert_top = BertTop(range(bert_layers - tuned_layers, bert_layers), pretrained)
        self.esfe = ESFE(parts, width, word_attention) if esfe else Baseline(parts, width)
        # Pooled stripes all point much the same way, as BERT's features do, and CMPM has no temperature to make up.
        self.picture_norm, self.text_norm = PartNorm(parts, width), PartNorm(parts, width)
        self.isn = ISN(parts, width) if isn else None

    def maps(self, pictures: Tensor) -> Tensor:
        """(B, 3, H, W) in [0, 1] -> (B, 2048, H/16, W/16)."""
        return self.stage4(self.stage3(self.stage2(self.stage1(self.stage0(normalise(pictures))))))

    def picture(self, pictures: Tensor) -> Parts:
        return self.stripes(self.maps(pictures))

    def stripes(self, maps: Tensor) -> Parts:
        pooled = nn.functional.adaptive_max_pool2d(maps, (self._parts, 1))[..., 0].mT  # (B, N, 2048)
        return self._supplemented(self.picture_norm(self.narrow(pooled)))

    def text(self, words: Tensor, mask: Tensor) -> Parts:
        """(B, T, 768) from the frozen layers, in any precision, and (B, T) for which are tokens."""
        return self._supplemented(self.text_norm(self.esfe(self.bert_top(words, mask), mask)))

    def _supplemented(self, h: Tensor) -> Parts:
        return Parts(h, h, None) if self.isn is None else Parts(h, *self.isn(h))
