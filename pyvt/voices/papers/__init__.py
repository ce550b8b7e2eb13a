"""The two papers' systems as published. They render whole recordings, by vocoders."""
