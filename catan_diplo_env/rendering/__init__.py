"""Games as text and pixels, for `render()`."""
