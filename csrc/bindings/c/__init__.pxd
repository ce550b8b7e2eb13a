# The C library, and the loader of files.
