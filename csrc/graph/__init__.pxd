# Processors as a stream: the plain effects, fusion, latency and mixing.
