/* A C host: its own thread runs a pyvt stream and sweeps a parameter. */
#include <pthread.h>
#include <string.h>

#include <pyvt.h>

enum { BLOCK_FRAMES = 128 };

struct job {
    struct pyvt_stream *stream;
    float *audio;
    size_t frames;
    uint32_t parameter;
    double from, to;
    int status;
};

/* In a real host, the audio driver calls the body of this loop. */
static void *audio_thread(void *argument) {
    struct job *job = argument;
    struct pyvt_stream *stream = job->stream;
    for (size_t done = 0; done < job->frames && job->status == PYVT_OK; done += BLOCK_FRAMES) {
        size_t frames = job->frames - done < BLOCK_FRAMES ? job->frames - done : BLOCK_FRAMES;
        float *block = job->audio + done * stream->channels;
        double value = job->from + (job->to - job->from) * done / job->frames;
        job->status = stream->set_parameter(stream, job->parameter, value);
        if (job->status == PYVT_OK) job->status = stream->process(stream, block, block, frames);
    }
    return NULL;
}

/* Processes interleaved audio in place while the parameter called `name` moves. 0 is success. */
int sweep(struct pyvt_stream *stream, float *audio, size_t frames, const char *name, double from,
          double to) {
    struct job job = {stream, audio, frames, 0, from, to, PYVT_OK};
    pthread_t thread;
    if (stream->version < PYVT_STREAM_VERSION) return -1;
    while (job.parameter < stream->parameter_count &&
           strcmp(stream->parameters[job.parameter].name, name) != 0)
        job.parameter++;
    if (pthread_create(&thread, NULL, audio_thread, &job) != 0) return -1;
    pthread_join(thread, NULL);
    return job.status;
}
