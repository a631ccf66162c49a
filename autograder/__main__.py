"""`python -m autograder` is `ensemble-labs`."""

import sys

from autograder.cli import main

sys.exit(main())
