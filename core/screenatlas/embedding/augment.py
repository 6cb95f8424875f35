"""Changes to a screen's tokens that leave its page the same."""

import numpy as np

from screenatlas.embedding.tokens import FIRST_POPUP_ROLE, Tokens


def augment(tokens: Tokens, random: np.random.Generator) -> Tokens:
    boxes = tokens.boxes.copy()
    middles = (boxes[:, 1] + boxes[:, 3]) / 2
    on_page = tokens.roles < FIRST_POPUP_ROLE
    keep = random.random(len(tokens)) > 0.08
    if random.random() < 0.25:  # Scrolling moves the body between the bars.
        body = on_page & (middles > random.uniform(0.12, 0.2)) & (middles < 0.82)
        distance = random.uniform(-0.3, 0.1)
        boxes[body, 1::2] += distance
        keep &= ~body | ((middles + distance > 0.13) & (middles + distance < 0.9))
    if random.random() < 0.5:  # A keyboard, or a shorter list, takes away the foot of the page.
        keep &= ~on_page | (middles < random.uniform(0.35, 0.7))
    if random.random() < 0.3:  # A menu opens beside whichever row was touched.
        boxes[~on_page, 1::2] += random.uniform(-0.15, 0.15)
    boxes += np.tile(random.normal(0, 0.012, 2), 2) + random.normal(0, 0.003, boxes.shape)
    boxes[0], keep[0] = tokens.boxes[0], True
    return Tokens(**{name: array[keep] for name, array in (tokens.arrays() | {"boxes": boxes.clip(0, 1)}).items()})
