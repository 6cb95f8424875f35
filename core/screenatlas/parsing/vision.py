"""Visual features: one DINOv2 pass over a screenful, averaged inside each box."""

from functools import cached_property
from typing import Any

import cv2
import numpy as np

from screenatlas.base.elements import Box, Floats, Pixels, unit
from screenatlas.parsing.hub import Pretrained, best_device

SHORT_SIDE, LONG_SIDE = 224, 448
MEAN, DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])


class VisionEncoder:
    def __init__(self, model: Pretrained) -> None:
        self.model = model
        self.key = f"{model.name}-{SHORT_SIDE}x{LONG_SIDE}"

    @cached_property
    def _network(self) -> Any:
        return self.model.load(_load_network)

    def feature_map(self, pixels: Pixels) -> Floats:
        """Rows × columns × features."""
        import torch

        size = (SHORT_SIDE, LONG_SIDE) if pixels.shape[0] >= pixels.shape[1] else (LONG_SIDE, SHORT_SIDE)
        scaled = (cv2.resize(pixels, size, interpolation=cv2.INTER_AREA) / 255 - MEAN) / DEVIATION
        batch = torch.from_numpy(scaled).permute(2, 0, 1)[None].to(self._network.device, torch.float32)
        columns, rows = (side // self._network.config.patch_size for side in size)
        with torch.inference_mode():
            patches = self._network(pixel_values=batch).last_hidden_state[0, -rows * columns :]
        return np.asarray(patches.reshape(rows, columns, -1).cpu().numpy(), np.float32)


def _load_network(folder: str) -> Any:
    from transformers import AutoModel

    return AutoModel.from_pretrained(folder, use_safetensors=True).to(best_device()).eval()


def pool(feature_map: Floats, boxes: list[Box]) -> Floats:
    """Each box's mean feature at unit length, with every patch weighted by how much of it the box covers."""
    rows, columns, width = feature_map.shape
    corners = np.array(boxes, np.float32).reshape(-1, 4)

    def cover(start: Floats, stop: Floats, count: int) -> Floats:
        edges = np.arange(count, dtype=np.float32)
        overlap = np.minimum(stop[:, None] * count, edges + 1) - np.maximum(start[:, None] * count, edges)
        return np.asarray(overlap.clip(0))

    down, across = cover(corners[:, 1], corners[:, 3], rows), cover(corners[:, 0], corners[:, 2], columns)
    weights = (down[:, :, None] * across[:, None, :]).reshape(len(corners), rows * columns)
    return unit(weights @ feature_map.reshape(-1, width))
