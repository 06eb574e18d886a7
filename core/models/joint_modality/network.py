"""The three-branch network (section 3.1)."""

from copy import deepcopy

import torch
from torch import Tensor, nn

from core.models.joint_modality.cbam import CBAM, FRESH_GAIN
from core.models.joint_modality.gem import gem
from core.models.joint_modality.generator import Generator
from core.models.joint_modality.non_local import NonLocal
from core.models.resnet import WIDTH, normalise, resnet50


class Network(nn.Module):
    def __init__(
        self, generator: bool = True, cbam: bool = True, non_local_width: int = 1, pretrained: bool = False
    ) -> None:
        super().__init__()
        resnet = resnet50(pretrained)

        def with_non_local(stage: nn.Sequential, channels: int, last: int) -> nn.Sequential:
            blocks = list(stage)
            followed = [nn.Sequential(b, NonLocal(channels, non_local_width)) for b in blocks[-last:]]
            return nn.Sequential(*blocks[:-last], *followed)

        stem = nn.Sequential(resnet.conv1, resnet.bn1, resnet.relu, resnet.maxpool)
        branches = ["visible", "intermediate", "infrared"] if generator else ["visible", "infrared"]
        self.generator = Generator() if generator else None
        self.stage0 = nn.ModuleDict({branch: deepcopy(stem) for branch in branches})
        self.stage1 = resnet.layer1
        self.stage2 = with_non_local(resnet.layer2, 512, 2)
        self.stage3 = with_non_local(resnet.layer3, 1024, 3)
        self.stage4 = resnet.layer4
        self.cbam = CBAM(256) if cbam else None
        for norm in (resnet.layer2[0].bn1, resnet.layer2[0].downsample[1]) if cbam else ():  # these undo its gain
            norm.running_mean *= FRESH_GAIN
            norm.running_var *= FRESH_GAIN**2
        self.neck = nn.BatchNorm1d(WIDTH)
        self.neck.bias.requires_grad_(False)

    def maps(self, **branches: Tensor) -> Tensor:
        """For each branch, pictures (B, 3, H, W) in [0, 1] -> one (all B, 2048, H/16, W/16), in the order given.

        The intermediate branch takes colour pictures, and makes its own from them.
        """
        if self.generator is not None and "intermediate" in branches:
            branches["intermediate"] = self.generator(branches["intermediate"]).float()
        x = self.stage1(torch.cat([self.stage0[name](normalise(pictures)) for name, pictures in branches.items()]))
        if self.cbam is not None:
            x = self.cbam(x)
        return self.stage4(self.stage3(self.stage2(x)))

    def forward(self, **branches: Tensor) -> tuple[Tensor, Tensor]:
        """Features before the neck, for the triplet loss, and after it, for the classifier and for search."""
        pooled = gem(self.maps(**branches))
        return pooled, self.neck(pooled)
