# For instructors on macOS and Windows. docs/platforms.md says how to use it.
FROM debian:12-slim

COPY . /opt/source

# One step, so that the jail's hard links share a layer with the files that they name.
RUN apt-get update -qq \
 && apt-get install -y -qq --no-install-recommends ca-certificates libseccomp2 python3-venv \
 && python3 -m venv /opt/ensemble-labs \
 && /opt/ensemble-labs/bin/pip install --quiet --no-cache-dir /opt/source --constraint /opt/source/requirements.txt \
 && rm -r /opt/source /var/lib/apt/lists/* \
 && /opt/ensemble-labs/bin/python -c "import matplotlib.pyplot" \
 && /opt/ensemble-labs/bin/python -m autograder.sandbox.jail

ENV PATH=/opt/ensemble-labs/bin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8
WORKDIR /course
CMD ["bash"]
