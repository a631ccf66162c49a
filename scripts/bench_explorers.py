"""Time each explorer from a key press to new pixels in JupyterLab, against `interact`.

The baseline draws the same figure inline, from the same fits, already made. Every position that is
timed is one that has not been shown before. Give a folder to keep a screenshot of each explorer.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Locator, Page

from browser import find_chromium, jupyterlab, open_notebook, open_page, run_cell, write_notebook
from lab_explorers import Found, explorers

MOVES = 20
BASELINE = """import ipywidgets, matplotlib.pyplot as plt
explorer = {name}({arguments})
sliders = explorer.sliders()
while explorer.work(**{{name: slider.value for name, slider in sliders.items()}}) < 1:
    pass

@ipywidgets.interact(**sliders)
def plot(**position):
    explorer.draw(plt.figure(figsize=explorer.size))
    explorer.move(**position)
    plt.show()"""
MEMORY = "import psutil; print(psutil.Process().memory_info().rss // 2**20)"
# Presses an arrow key on the slider with most positions, and waits until the new picture has been
# decoded and the browser is about to paint it.
TIME_MOVES = """async (cell, moves) => {
    const range = h => h.closest('.noUi-target').noUiSlider.options;
    const steps = h => (range(h).range.max - range(h).range.min) / range(h).step;
    const handles = [...cell.querySelectorAll('.noUi-handle')];
    const handle = handles.sort((a, b) => steps(b) - steps(a))[0];
    const key = +handle.ariaValueNow === +handle.ariaValueMax ? 'ArrowLeft' : 'ArrowRight';
    const picture = () => cell.querySelector('.jp-OutputArea img');
    const times = [];
    for (let move = 0; move < moves; move++) {
        const before = picture().src, start = performance.now();
        const changed = new Promise(done => {
            const watch = new MutationObserver(() => {
                if (picture() && picture().src !== before) { watch.disconnect(); done(); }
            });
            watch.observe(cell, {subtree: true, childList: true, attributeFilter: ['src']});
        });
        handle.dispatchEvent(new KeyboardEvent('keydown', {key}));
        await changed;
        await picture().decode();
        await new Promise(requestAnimationFrame);
        times.push(performance.now() - start);
        await new Promise(rest => setTimeout(rest, 120 + 17 * Math.random()));
    }
    return times;
}"""


def median_ms(cell: Locator) -> float:
    cell.locator(".jp-OutputArea img").scroll_into_view_if_needed()
    cell.page.wait_for_timeout(1000)
    return statistics.median(cell.evaluate(TIME_MOVES, MOVES))


def measure(page: Page, found: Found, shots: Path | None) -> str:
    run_cell(page, 0)
    start = time.perf_counter()
    cell = run_cell(page, 1)
    cell.locator(".labkit-explorer img").wait_for()
    first = time.perf_counter() - start
    page.wait_for_timeout(1000)
    cell.locator("progress").wait_for(state="detached")
    fitted = time.perf_counter() - start
    ours = median_ms(cell)
    if shots:
        cell.locator(".labkit-explorer").screenshot(path=shots / f"{found.name}.png")
    memory = run_cell(page, 2).locator(".jp-OutputArea-output").inner_text().strip()
    theirs = median_ms(run_cell(page, 3))
    figures = (
        f"{ours:.0f} | {theirs:.0f} | {ours / theirs:.2f} | {first:.1f} | {fitted:.0f} | {memory}"
    )
    return f"| {found.name} | {figures} |"


def main(shots: Path | None) -> None:
    chromium = find_chromium() or sys.exit(
        "Chromium is not on PATH, and CHROMIUM does not name it."
    )
    print(
        "| Explorer | Ours, ms | interact, ms | Ratio | First picture, s | All fits, s | Kernel, "
        "MB |"
    )
    for found in explorers():
        with tempfile.TemporaryDirectory() as folder:
            cells = [found.preamble(), found.show(), MEMORY, BASELINE.format(**vars(found))]
            write_notebook(Path(folder, "bench.ipynb"), cells)
            with jupyterlab(Path(folder), dark=True) as url, open_page(chromium) as page:
                open_notebook(page, url("lab/tree/bench.ipynb"))
                print(measure(page, found, shots), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
