"""What `render()` does in each render mode."""

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.core.engine.inner_state import text_of
from catan_diplo_env.core.validation import brief

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MODES = ["ansi", "human", "rgb_array"]
FRAMES_PER_SECOND, DOTS_PER_INCH = 4, 110
RENDERING: dict[str, Any] = {"render_modes": MODES, "render_fps": FRAMES_PER_SECOND}


class RenderModeError(ValueError, TypeError):
    """A render mode that a game lacks. SB3 asks for pixels, and does without on a TypeError."""


def pixels(engine: Engine, row: Bytes, viewer: int | None) -> Bytes:
    """Draw a game as one seat sees it, or with every secret."""
    from catan_diplo_env.rendering.pixels import pixels_of

    return pixels_of(engine.rules.presenting().picture(row[engine.state], viewer))


class Screen:
    """An environment's render mode, and its window if it has opened one."""

    def __init__(self, engine: Engine, mode: str | None) -> None:
        modes = MODES if engine.rules.presenter else MODES[:2]
        if mode is not None and mode not in modes:
            raise RenderModeError(
                f"Unknown render_mode {brief(mode)} (choose from: {', '.join(modes)})"
            )
        self.metadata = RENDERING | {"render_modes": modes}
        self._engine, self._mode = engine, mode
        self._window: Figure | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Screen, (self._engine, self._mode)  # a copy opens a window of its own

    def render(self, rows: Bytes, viewers: Sequence[int | None]) -> tuple[Any, ...]:
        """Return each game as text or as pixels, or else show a person the first."""
        draw = {"ansi": text_of, "rgb_array": pixels}.get(self._mode or "")
        if draw:
            return tuple(draw(self._engine, *seen) for seen in zip(rows, viewers, strict=True))
        if self._mode is None:
            warnings.warn("render() does nothing without a render_mode", stacklevel=3)
        else:
            self._show(rows[0], viewers[0])
        return (None,) * len(rows)

    def close(self) -> None:
        """Close the window."""
        if self._window:
            from matplotlib import pyplot

            pyplot.close(self._window)
            self._window = None

    def _show(self, row: Bytes, viewer: int | None) -> None:
        """Where there is no display, it prints."""
        from matplotlib import pyplot

        window = self._window = self._window or pyplot.figure(layout="none")
        if not (window.canvas.required_interactive_framework and self._engine.rules.presenter):
            print(text_of(self._engine, row, viewer))
        elif pyplot.fignum_exists(window.number):  # the person may have closed it
            frame = pixels(self._engine, row, viewer)
            if window.axes:
                window.axes[0].images[0].set_data(frame)
            else:
                window.set_size_inches(frame.shape[1] / DOTS_PER_INCH, len(frame) / DOTS_PER_INCH)
                window.add_axes((0, 0, 1, 1), frameon=False, xticks=[], yticks=[]).imshow(frame)
                window.show()
            window.canvas.draw_idle()
            window.canvas.start_event_loop(1 / FRAMES_PER_SECOND)
