import sys

from gossan.service.cli import main

sys.exit(main())
