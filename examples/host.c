/* A whole host, with no Python in it: runs raw float32 audio through a voice or an exported chain.
 *
 *     ffmpeg -i me.wav -ar 48000 -ac 1 -f f32le - | ./host bob.pyvt 48000 1 amount=0.8 |
 *         ffmpeg -f f32le -ar 48000 -ac 1 -i - as-bob.wav
 *
 * docs/embedding.md shows how to build it.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <pyvt.h>

enum { BLOCK_FRAMES = 128 };

/* Takes "name=value". */
static int set_parameter(struct pyvt_stream *stream, char *setting) {
    char *value = strchr(setting, '=');
    uint32_t index = 0;
    if (!value) return PYVT_INVALID;
    *value++ = 0;
    while (index < stream->parameter_count && strcmp(stream->parameters[index].name, setting))
        index++;
    return stream->set_parameter(stream, index, atof(value));
}

/* The output is aligned with the input: its first `latency` frames are dropped, and as much
 * silence pushes out the end. In a live host, the audio driver calls `process`. */
static void run(struct pyvt_stream *stream) {
    static float block[BLOCK_FRAMES * PYVT_MAX_CHANNELS];
    const size_t frame_size = stream->channels * sizeof(float);
    size_t early = stream->latency, tail = stream->latency;
    for (;;) {
        size_t frames = fread(block, frame_size, BLOCK_FRAMES, stdin);
        if (!frames) {
            if (!tail) return;
            frames = tail < BLOCK_FRAMES ? tail : BLOCK_FRAMES;
            tail -= frames;
            memset(block, 0, sizeof block);
        }
        stream->process(stream, block, block, frames);
        size_t dropped = early < frames ? early : frames;
        early -= dropped;
        fwrite(block + dropped * stream->channels, frame_size, frames - dropped, stdout);
    }
}

int main(int count, char **arguments) {
    struct pyvt_stream *stream;
    if (count < 4) {
        fputs("usage: host FILE SAMPLE_RATE CHANNELS [PARAMETER=VALUE]... <in >out\n", stderr);
        return 2;
    }
    const char *subject = arguments[1];
    int status = pyvt_open(subject, atoi(arguments[2]), atoi(arguments[3]), 0, &stream);
    for (int i = 4; i < count && !status; i++) {
        subject = arguments[i];
        status = set_parameter(stream, arguments[i]);
    }
    if (status) {
        fprintf(stderr, "%s: %s\n", subject, pyvt_error_text(status));
    } else {
        stream->reset(stream); /* starts at the new values, without a ramp */
        run(stream);
    }
    pyvt_close(stream);
    return status || ferror(stdin) || fflush(stdout) || ferror(stdout);
}
