"""The modules compiled from csrc/. They trust their arguments: the Python layer checks them."""
