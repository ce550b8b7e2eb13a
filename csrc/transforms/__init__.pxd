# What each voice processor does to a frame.
