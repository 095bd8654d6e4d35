"""LLaVA-1.5: CLIP and a Llama.

Its padded images and Vicuna's format need no code here. Other models have them too, so `Spec.pads`
finds the first from the processor, and `ChatFormat` the second from the chat template.
"""

from diagrade.models.local.family import Family


class Llava(Family):
    shares = "prefixes"
