/* For libFuzzer: whatever pyvt_open_memory is given, it refuses it or makes finite audio of it.
 *
 * A zip's checksum would stop nearly every change. So an input's first byte says whether the rest is
 * a whole file or one member, which is then zipped here. Its second picks the stream's format.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <pyvt.h>

static uint8_t *put(uint8_t *at, uint32_t value, int size) {
    for (int i = 0; i < size; i++) *at++ = (uint8_t)(value >> 8 * i);
    return at;
}

static uint32_t checksum(const uint8_t *data, size_t size) {
    static uint32_t table[256];
    uint32_t crc = ~0u;
    for (uint32_t i = table[1] ? 256 : 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++) table[i] = table[i] >> 1 ^ (table[i] & 1) * 0xEDB88320u;
    }
    while (size--) crc = crc >> 8 ^ table[(crc ^ *data++) & 255];
    return ~crc;
}

/* Only the fields that the loader reads are filled in. */
static uint8_t *zipped(const char *name, const uint8_t *data, size_t *size) {
    const size_t length = strlen(name), member = *size, directory = 30 + member;
    uint8_t *file = calloc(*size = directory + 46 + length + 22, 1), *entry = file + directory;
    memcpy(file, "PK\3\4", 4), memcpy(file + 30, data, member);
    memcpy(entry, "PK\1\2", 4), put(entry + 16, checksum(data, member), 4);
    put(put(entry + 24, member, 4), length, 2), memcpy(entry + 46, name, length);
    uint8_t *end = entry + 46 + length;
    memcpy(end, "PK\5\6", 4), put(end + 10, 1, 2), put(end + 16, directory, 4);
    return file;
}

/* A buzz at 125 Hz, with the parameters at their own values and then at their bounds. */
static void play(struct pyvt_stream *stream) {
    const size_t frames = stream->sample_rate / 25, count = frames * stream->channels;
    float *audio = malloc(count * sizeof(float));
    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < count; i++)
            audio[i] = 0.3f - 0.6f * (i / stream->channels * 5 % frames) / frames;
        if (stream->process(stream, audio, audio, frames)) abort();
        for (size_t i = 0; i < count; i++)
            if (!isfinite(audio[i])) abort();
        for (uint32_t i = 0; round && i < stream->parameter_count; i++) {
            const struct pyvt_parameter *bounds = stream->parameters + i;
            if (stream->set_parameter(stream, i, i & 1 ? bounds->low : bounds->high)) abort();
        }
    }
    if (stream->reset(stream)) abort();
    free(audio);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const uint32_t rates[] = {8000, 11025, 16000, 48000};
    static const double latencies[] = {0, 15, 20, 60};
    struct pyvt_stream *stream;
    if (size < 2) return 0;
    const int form = data[0] % 3, format = data[1];
    data += 2, size -= 2;
    uint8_t *file = form ? zipped(form == 1 ? "chain.bin" : "core.bin", data, &size) : NULL;
    const int status = pyvt_open_memory(file ? file : data, size, rates[format & 3],
                                        1 + (format >> 2 & 1), latencies[format >> 3 & 3], &stream);
    free(file);
    if (!status != !!stream || !pyvt_error_text(status)) abort();
    if (stream) play(stream);
    pyvt_close(stream);
    return 0;
}
