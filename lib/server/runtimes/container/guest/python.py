"""Only this file is compiled at each start, so all else is in the package beside it."""

import sys

sys.path.insert(0, __file__.rpartition("/")[0])

from runnel_container.main import main  # noqa: E402

main()
