"""torchvision's ResNet, arranged as a backbone."""

from collections import OrderedDict

from torch import Tensor, nn

from vitrail.nn.backbone import Backbone, linear_head
from vitrail.spec import ResNetSpec


class ResNet(Backbone, spec=ResNetSpec):
    """The stem and the blocks return feature maps (B, C, H, W)."""

    spec: ResNetSpec

    def __init__(self, spec: ResNetSpec = ResNetSpec(), classes: int = 1000) -> None:
        from torchvision.models import resnet  # takes as long to import as torch itself

        super().__init__()
        self.spec = spec
        net = resnet.ResNet(resnet.Bottleneck if spec.bottleneck else resnet.BasicBlock, list(spec.depths), 1)
        if spec.small_stem:
            net.conv1 = nn.Conv2d(spec.channels, 64, 3, stride=2, padding=1, bias=False)
            net.maxpool = nn.Identity()
        elif spec.channels != 3:
            net.conv1 = nn.Conv2d(spec.channels, 64, 7, stride=2, padding=3, bias=False)
        self.stem = nn.Sequential(OrderedDict(conv=net.conv1, norm=net.bn1, relu=net.relu, pool=net.maxpool))
        self.blocks = nn.ModuleList([*net.layer1, *net.layer2, *net.layer3, *net.layer4])
        self.norm = nn.Identity()
        self.head = linear_head(spec.features, classes)

    def pool(self, x: Tensor) -> Tensor:
        return x.mean((2, 3))

    def to_map(self, x: Tensor, images: Tensor) -> Tensor:
        return x

    def channels_last(self, x: Tensor) -> Tensor:
        return x.permute(0, 2, 3, 1)
