import sys

from helix_site.daemon.run import run

sys.exit(run(port=None))
