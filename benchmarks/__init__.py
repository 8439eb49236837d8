"""Speed and accuracy beside peers. Run them all with `make bench`, or one as a module."""
