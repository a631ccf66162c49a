"""Time each explorer from a key press to new pixels in JupyterLab.

A step goes on in the same direction, to a position that has not been shown before. A turn goes
back, so that the kernel cannot have drawn it ahead. To time an older checkout, run this with that
one's Python.
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Locator, Page

from browser import (
    command,
    find_chromium,
    jupyterlab,
    open_notebook,
    open_page,
    run_cell,
    write_notebook,
)
from lab_explorers import Found, explorers

MOVES = 20
PICTURE = ".jp-OutputArea img:not(.labkit-still img)"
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
# decoded and the browser is about to paint it. While fits run, it rests until they have resumed.
TIME_MOVES = """async (cell, [moves, whileFitting, turning]) => {
    const range = h => h.closest('.noUi-target').noUiSlider.options;
    const steps = h => (range(h).range.max - range(h).range.min) / range(h).step;
    const handles = [...cell.querySelectorAll('.noUi-handle')];
    const handle = handles.sort((a, b) => steps(b) - steps(a))[0];
    const keys = ['ArrowRight', 'ArrowLeft'];
    if (+handle.ariaValueNow === +handle.ariaValueMax) keys.reverse();
    const picture = () => cell.querySelector('.jp-OutputArea img:not(.labkit-still img)');
    const times = [];
    for (let move = 0; move < moves; move++) {
        const rest = (whileFitting ? 250 : 100) + 17 * Math.random();
        await new Promise(done => setTimeout(done, rest));
        if (whileFitting && !cell.querySelector('progress')) break;
        const before = picture().src, start = performance.now();
        const changed = new Promise(done => {
            const watch = new MutationObserver(() => {
                if (picture() && picture().src !== before) { watch.disconnect(); done(); }
            });
            watch.observe(cell, {subtree: true, childList: true, attributeFilter: ['src']});
        });
        handle.dispatchEvent(new KeyboardEvent('keydown', {key: keys[turning ? move % 2 : 0]}));
        await changed;
        // Decoding is called off if a finished fit brings a newer picture meanwhile.
        await picture().decode().catch(() => picture().decode());
        await new Promise(requestAnimationFrame);
        times.push(performance.now() - start);
    }
    return times;
}"""


def median_ms(cell: Locator, *, while_fitting: bool = False, turning: bool = False) -> str:
    cell.locator(PICTURE).scroll_into_view_if_needed()
    cell.page.wait_for_timeout(400)
    times = cell.evaluate(TIME_MOVES, [MOVES, while_fitting, turning])
    return f"{statistics.median(times):.0f}" if times else "–"


def measure(page: Page, found: Found, args: argparse.Namespace) -> list[str]:
    run_cell(page, 0)
    start = time.perf_counter()
    cell = run_cell(page, 1)
    cell.locator(PICTURE).wait_for()
    first = whole = time.perf_counter() - start
    page.wait_for_timeout(300)
    if is_fitting := cell.locator("progress").count():
        cell.locator("progress").wait_for(state="detached")
        whole = time.perf_counter() - start
    # An even number of turns ends where it began, so the steps have the whole slider.
    turn, step = median_ms(cell, turning=True), median_ms(cell)
    if args.shots:
        cell.locator(".labkit-explorer").screenshot(path=args.shots / f"{found.name}.png")
    memory = run_cell(page, 2).locator(".jp-OutputArea-output").inner_text().strip()
    theirs = [median_ms(run_cell(page, 3))] if args.interact else []
    busy = median_ms(run_cell(page, 1), while_fitting=True) if is_fitting else "–"
    return [found.name, step, turn, busy, f"{first:.1f}", f"{whole:.1f}", memory, *theirs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="explorers, such as Variance; default: all")
    parser.add_argument("--shots", type=Path, help="a folder for a screenshot of each")
    parser.add_argument(
        "--interact",
        action="store_true",
        help="also time the same figure, from the same fits, drawn inline by `interact`",
    )
    args = parser.parse_args()
    chromium = find_chromium() or sys.exit(
        "Chromium is not on PATH, and CHROMIUM does not name it."
    )
    columns = ["Explorer", "Step, ms", "Turn, ms", "While fitting, ms", "First picture, s"]
    columns += ["Whole, s", "Kernel, MB", *["`interact`, ms"] * args.interact]
    print("|", " | ".join(columns), "|")
    with (
        tempfile.TemporaryDirectory() as folder,
        jupyterlab(Path(folder), dark=True) as url,
        open_page(chromium) as page,
    ):
        for found in explorers():
            if found.name in (args.names or [found.name]):
                cells = [found.preamble, found.show(), MEMORY, BASELINE.format(**vars(found))]
                write_notebook(Path(folder, f"{found.name}.ipynb"), cells)
                open_notebook(page, url(f"lab/tree/{found.name}.ipynb") + "&reset")
                print("|", " | ".join(measure(page, found, args)), "|", flush=True)
                command(page, "docmanager:save")
                page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")


if __name__ == "__main__":
    main()
