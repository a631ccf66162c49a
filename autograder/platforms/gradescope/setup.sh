#!/bin/bash
# Gradescope runs this once, as root and with a network, to build the image.
set -euo pipefail
export HOME=/root DEBIAN_FRONTEND=noninteractive
source=/autograder/source prefix=/opt/ensemble-labs

apt-get update -qq
apt-get install -y -qq --no-install-recommends ca-certificates libseccomp2 python3-pip

# Gradescope's own scripts need the system's Python, so it is left as it is. Ours is conda-forge's.
tools=$(mktemp -d)
python3 -m pip install --quiet --no-cache-dir --target "$tools" py-rattler==0.30.0
PYTHONPATH=$tools python3 - "$(cat $source/python-version)" "$prefix" "$tools" <<'PYTHON'
import asyncio, os, pathlib, sys
import rattler

async def install(version, prefix, cache):
    records = await rattler.solve(
        ["conda-forge"],
        [f"python {version}.*", "pip"],
        gateway=rattler.Gateway(cache_dir=pathlib.Path(cache, "index")),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, pathlib.Path(cache, "packages"), show_progress=False)

asyncio.run(install(*sys.argv[1:]))
os._exit(0)  # Its threads can crash an interpreter that is shutting down.
PYTHON
rm -r "$tools"

$prefix/bin/python -m pip install --quiet --no-cache-dir --root-user-action ignore \
    --requirement $source/requirements.txt --constraint $source/constraints.txt

# Do now what each submission would have to: compile, list the fonts, and lay out the jail.
export PYTHONPATH=$source
$prefix/bin/python -m compileall -q $source/autograder $source/labkit
$prefix/bin/python -P -c "import matplotlib.pyplot"
$prefix/bin/python -P -m autograder.sandbox.jail
