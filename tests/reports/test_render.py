"""A user's notebook shows what it would show in Jupyter."""

import os
import re
import sys

import pytest
from running import call

RENDER = """
import sys, traceback
from topicgrid.reports.render import render_notebook
sys.excepthook = traceback.print_exception  # As a job's log does.
render_notebook("book.py", "results/reports/book/index.html", {"results": "results"})
"""
NOTEBOOK = """
# %% tags=["parameters"]
results = ""
folder = ""

# %% [markdown]
# # My *title*

# %%
import sys, warnings
import pandas as pd
from IPython.display import HTML, display

print("first <b>", results)
print("aside", file=sys.stderr)
warnings.warn("mind the gap")
display(HTML("<p>second</p>"))
print("third")
pd.DataFrame({"fourth": [1]})

# %%
"not shown";

# %%
# %precision 2
1 / 3

# %%
import matplotlib.pyplot as plt

plt.plot([1, 2]);

# %%
import os
from PIL import Image

os.chdir("results")
display(HTML("<p>not shown</p>"), display_id=True).update(HTML("<p>updated</p>"))
Image.new("RGB", (3, 3))
"""


def render(folder, notebook, fails=False):
    (folder / "book.py").write_text(notebook)
    return call([sys.executable, "-c", RENDER], folder, fails=fails)


def test_prints_displays_last_values_magics_and_figures_come_in_order(tmp_path):
    log = render(tmp_path, NOTEBOOK + "\n# %%\nsys.exit()\n# %%\n'not shown'")
    assert "aside" in log and "UserWarning: mind the gap" in log
    page = (tmp_path / "results/reports/book/index.html").read_text(encoding="utf-8")
    expected = [
        "<h1>My <em>title</em></h1>",
        "<pre>first &lt;b&gt; results\n</pre>",
        "<p>second</p>",
        "<pre>third\n</pre>",
        "<th>fourth</th>",
        "<pre>0.33</pre>",
        '<img src="data:image/png;base64,iVBOR',
        "<p>updated</p>",
        '<img src="data:image/png;base64,iVBOR',
    ]
    assert re.findall("|".join(map(re.escape, expected)), page) == expected
    assert not re.search(r"aside\n|the gap|not shown|Out\[|<pre>\s*</pre>", page)


@pytest.mark.parametrize(
    "cell", ["share = 1 / 0", "class A:\n  _repr_html_ = lambda _: 1 / 0\nA()"]
)
def test_an_error_shows_its_line_and_leaves_no_page(tmp_path, cell):
    output = render(tmp_path, f"{NOTEBOOK}\n# %%\n{cell}\n", fails=True)
    assert "1 / 0" in output
    assert "ZeroDivisionError" in output
    assert not (tmp_path / "results/reports/book/index.html").exists()


def test_a_mistake_in_the_study_keeps_its_short_message(tmp_path):
    cell = "from topicgrid.errors import StudyError\nraise StudyError('Mend the labels.')"
    output = render(tmp_path, f"{NOTEBOOK}\n# %%\n{cell}\n", fails=True)
    assert output.endswith("topicgrid.errors.StudyError: Mend the labels.\n")


@pytest.mark.skipif(os.name != "posix", reason="Windows has only ports.")
def test_the_kernel_is_this_python_and_opens_no_port(tmp_path, monkeypatch):
    (theirs := tmp_path / "jupyter/kernels/python3").mkdir(parents=True)
    (theirs / "kernel.json").write_text('{"argv": ["false"], "display_name": "", "language": ""}')
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    cell = "from ipykernel import get_connection_info as info\n"
    cell += "print(sys.prefix, info(unpack=True)['transport'])"
    render(tmp_path, f"{NOTEBOOK}\n# %%\n{cell}\n")
    assert f"{sys.prefix} ipc" in (tmp_path / "results/reports/book/index.html").read_text("utf-8")


def test_a_file_that_a_notebook_leaves_open_is_whole(tmp_path):
    cell = "kept = open('kept.txt', 'w')\nkept.write('all of it')\nkept"
    render(tmp_path, f"{NOTEBOOK}\n# %%\n{cell}\n")
    assert (tmp_path / "results/kept.txt").read_text() == "all of it"


def test_a_studys_own_module_and_a_long_scratch_folder(tmp_path, monkeypatch):
    (tmp_path / "helper.py").write_text("WORD = 'neighbour'")
    (scratch := tmp_path / ("scratch" * 15)).mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    render(
        tmp_path, NOTEBOOK.replace("import sys,", "import helper; print(helper.WORD)\nimport sys,")
    )
    assert "neighbour" in (tmp_path / "results/reports/book/index.html").read_text("utf-8")
