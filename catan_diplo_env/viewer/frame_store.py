"""A game as the page's frames. Each brings only the shapes and layers that are new to it."""

from collections.abc import Iterable, Sequence
from typing import Any

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.display.picture import Layer, Shape, ink_on
from catan_diplo_env.core.display.presenter import Remark
from catan_diplo_env.core.engine.engine import names_of
from catan_diplo_env.core.rules import Rules, Setup

Data = dict[str, Any]


def shape_data(shape: Shape) -> Data:
    """Return a shape as the page draws it."""
    return {"kind": type(shape).__name__, **shape._asdict()}


class Album:
    """The frames of some viewers: seats, or None for all. It holds nothing that they may not know.

    Attributes:
        frames: JSON data, which only grows.
    """

    def __init__(
        self,
        rules: Rules[Any],
        setup: Setup,
        title: str,
        agents: Sequence[str],
        viewers: Sequence[int | None],
    ) -> None:
        self._presenter, self._viewers = rules.presenting(), viewers
        self._shapes: dict[Shape, int] = {}
        self._layers: dict[Layer, int] = {}
        self.frames: list[Data] = []
        names, roles, palette = (
            names_of(rules, setup),
            rules.roles_in(setup),
            self._presenter.colours,
        )
        size = len(agents) // len(roles or agents)
        places = [rules.roles.index(role) for role in roles] or range(len(agents))  # by team
        seats = [
            {"name": name, "agent": agent, "colour": colour, "ink": ink_on(colour)}
            for seat, (name, agent) in enumerate(zip(names, agents, strict=True))
            for colour in [palette[places[seat // size] % len(palette)]]
        ]
        self._cover: Data = {
            "title": title,
            "seats": seats,
            "teams": list(roles or names),
            "teamSize": size,
            "viewers": viewers,
        }

    def as_data(self) -> Data:
        """Return all that a page needs."""
        return self._cover | {"frames": self.frames}

    def is_news(self, remarks: Iterable[Remark]) -> bool:
        """Say whether any viewer would read any of these."""
        return any(remark.read_by(viewer) for remark in remarks for viewer in self._viewers)

    def add(self, memory: Bytes, remarks: Sequence[Remark] = (), **more: Any) -> None:
        """Add a frame of a game as it stands, with what has just happened."""
        frame: Data = {"shapes": [], "layers": [], "views": [], **more}
        for viewer in self._viewers:
            picture = self._presenter.picture(memory, viewer)
            self._cover["size"], frame["caption"] = picture.size, picture.caption
            layers = [self._number(layer, frame) for layer in picture.layers if layer]
            log = [words for remark in remarks if (words := remark.read_by(viewer))]
            frame["views"].append({"layers": layers, "scores": picture.scores, "log": log})
        self.frames.append(frame)

    def _number(self, layer: Layer, frame: Data) -> int:
        if layer not in self._layers:
            for shape in layer:
                if shape not in self._shapes:
                    self._shapes[shape] = len(self._shapes)
                    frame["shapes"].append(shape_data(shape))
            self._layers[layer] = len(self._layers)
            frame["layers"].append([self._shapes[shape] for shape in layer])
        return self._layers[layer]
