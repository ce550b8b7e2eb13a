# What is measured in a voice.
