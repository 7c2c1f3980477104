#!/usr/bin/env python
"""The `tongist` command, for use in a checkout."""

from tongist.cli import main

if __name__ == "__main__":
    main()
