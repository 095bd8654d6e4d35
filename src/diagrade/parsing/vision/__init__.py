"""Reading a diagram from its pixels with OpenCV and OCR. `scene.py` lists the stages."""

from dataclasses import dataclass

from diagrade.diagram.graph import Diagram
from diagrade.images.picture import Picture
from diagrade.limits import DEFAULT_LIMITS, Limits
from diagrade.models.protocol import Model
from diagrade.parsing.protocol import Parse


def parse_picture(picture: Picture, limits: Limits = DEFAULT_LIMITS) -> Diagram:
    """The picture's graph, which is empty if it holds no diagram."""
    # Every command imports this module, and few need the stages, which are slow to load.
    from diagrade.parsing.vision.assemble import assemble
    from diagrade.parsing.vision.scene import detect_scene

    height, width = picture.pixels.shape[:2]
    limits.check("image_megapixels", height * width / 1e6, "The picture")
    scene = detect_scene(picture.pixels, limits)
    if scene is None or isinstance(scene, Diagram):
        return scene or Diagram()
    return assemble(scene)


@dataclass(frozen=True)
class VisionParser:
    """Parses without the model."""

    limits: Limits = DEFAULT_LIMITS

    def parse(self, model: Model, picture: Picture) -> Parse:
        return Parse(parse_picture(picture, self.limits))
