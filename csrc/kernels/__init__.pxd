# Numerical algorithms that know nothing of speech.
