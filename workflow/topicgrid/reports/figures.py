"""Figures in pages. Each is also saved as PNG and PDF."""

from base64 import b64encode
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from topicgrid.plots.fonts import add_fonts
from topicgrid.reports.blocks import link, tag

DOTS_PER_INCH = 300


@dataclass
class Figures:
    """Saves into `folder`/figures. A report's main page embeds its pictures, so that it can be
    sent as one file; pages in a subfolder pass `prefix="../"` and link to theirs."""

    folder: str | Path
    prefix: str = ""

    def __call__(self, figure: Figure, name: str, caption: str) -> Markup:
        """Save a figure, and give its block. The caption says how to read it."""
        path = Path(self.folder, "figures", f"{name}.png")
        path.parent.mkdir(parents=True, exist_ok=True)
        # One drawing pass, where savefig takes two; and a palette, for a third of the size.
        add_fonts(figure)
        figure.set_dpi(DOTS_PER_INCH)
        pixels, size = FigureCanvasAgg(figure).print_to_buffer()
        picture = Image.frombuffer("RGBA", size, pixels).convert("RGB")
        sample = picture.resize((size[0] // 3, size[1] // 3), Image.Resampling.NEAREST)
        palette = sample.quantize(method=Image.Quantize.MAXCOVERAGE)
        picture = picture.quantize(palette=palette, dither=Image.Dither.NONE)
        # The palette's colours are averages, and would leave white paper slightly grey.
        colours, at = picture.getpalette() or [], 3 * picture.crop((0, 0, 1, 1)).tobytes()[0]
        picture.putpalette([*colours[:at], *pixels[:3], *colours[at + 3 :]])
        picture.save(path, dpi=(DOTS_PER_INCH,) * 2, compress_level=3)
        figure.set_layout_engine(None)  # With any, even "none", savefig would draw twice.
        figure.savefig(path.with_suffix(".pdf"), metadata={"CreationDate": None})
        stem = f"{self.prefix}figures/{name}"
        source = quote(f"{stem}.png")
        if not self.prefix:
            source = "data:image/png;base64," + b64encode(path.read_bytes()).decode()
        image = Markup('<img src="{}" alt="{}" width="{:.0f}">')
        files = link("PNG", f"{stem}.png"), " · ", link("PDF", f"{stem}.pdf")
        return tag(
            "figure",
            image.format(source, caption, 105 * figure.get_figwidth()),
            tag("figcaption", caption, " ", *files),
        )
