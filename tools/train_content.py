"""Train the encoder of csrc/analysis/content.pyx, and write its weights.

    python tools/train_content.py pyvt/analysis/content.bin FOLDER...

It needs PyTorch and transformers. Each file or folder directly in a FOLDER is one speaker. From
disguised envelopes, the network learns two things about the clean recording: what wav2vec 2.0 makes
of it, and its articulation, which is its envelope less the speaker's own way with each sound.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from rich.progress import track
from scipy import signal
from torch import nn
from torch.nn import functional

import pyvt
from pyvt import _blocks
from pyvt._native import (
    CONTENT_INPUTS,
    CONTENT_POINTS,
    DEEPEST,
    FREQUENCIES,
    LEAST_BAND,
    SHAPES,
    SOUNDS,
    content_inputs,
    profile_frames,
)
from pyvt.analysis.grid import cepstral_basis
from pyvt.io.folders import files_below
from pyvt.voices.corpus.scaling import warp_matrix

RATE = 16_000
TEACHER, TEACHER_LAYERS = "facebook/wav2vec2-base-960h", (3, 5)
TEACHER_HOP, TEACHER_WINDOW, TEACHER_FRAMES = 320, 400, 850  # samples; the most frames at once
WIDTH, HIDDEN, DILATIONS = 160, 256, (1, 2, 4, 8, 1, 2)
LOOKS = (0, 4)  # steps that each head looks ahead
UNITS = 256  # clusters of the teacher's frames
SHARPNESS = 12  # of a step's shares in those clusters
COPIES = 4  # of each recording, the first of them clean
CROP, KNOWN, BATCH = 320, 100, 16  # steps; the most earlier frames that tell of the speaker; crops
LEAST_SECONDS = 4  # of a recording: a crop, at the greatest speed
RATIOS = np.geomspace(0.75, 1.25, 21)  # from a speaker's formants to the average one's
HZ = FREQUENCIES[:CONTENT_POINTS]
RIPPLES = np.cos(np.pi * np.outer(np.arange(1, 9), np.linspace(0, 1, CONTENT_POINTS)))
RIPPLES = (RIPPLES / np.arange(1, 9)[:, None]).astype("f4")
TO_SHAPE = cepstral_basis(CONTENT_POINTS, SHAPES)[0][:, 1:].astype("f4")


@dataclass
class Recording:
    """Rows are steps, 10 ms apart. A copy is its speed, its F0 and its envelopes."""

    copies: list
    clean: np.ndarray  # envelopes
    weights: np.ndarray  # that each step has in the loss
    sounds: np.ndarray  # the teacher's; every other step until `find_sounds`
    units: np.ndarray = None
    shapes: np.ndarray = None


def load_teacher():
    from transformers import Wav2Vec2Model

    return Wav2Vec2Model.from_pretrained(TEACHER, num_hidden_layers=max(TEACHER_LAYERS)).eval()


@torch.no_grad()
def teach(teacher, audio):
    """The teacher's layers side by side."""
    margin = TEACHER_WINDOW - TEACHER_HOP
    count = (len(audio) - margin) // TEACHER_HOP
    rows = []
    for part in np.array_split(np.arange(count), -(-count // TEACHER_FRAMES)):
        x = torch.from_numpy(audio[part[0] * TEACHER_HOP : (part[-1] + 1) * TEACHER_HOP + margin])
        found = teacher((x - x.mean())[None] / (x.std() + 1e-9), output_hidden_states=True)
        rows.append(torch.hstack([found.hidden_states[layer][0] for layer in TEACHER_LAYERS]))
    return torch.cat(rows).half().numpy()


def spoiled(audio, pitch_hz, random):
    """The same speech at another pitch, perhaps in a room and in noise."""
    if random.random() < 0.7:
        semitones = 12 * np.log2(np.exp(random.uniform(np.log(80), np.log(340))) / pitch_hz)
        audio = pyvt.PitchShift(np.clip(semitones, -9, 14))(audio, RATE)
    if random.random() < 0.35:
        length = int(random.uniform(0.1, 0.7) * RATE)
        tail = random.standard_normal(length) * np.logspace(0, -3, length)
        tail = signal.lfilter([1], [1, -random.uniform(0, 0.8)], tail)
        tail *= random.uniform(0.1, 0.9) / np.linalg.norm(tail)
        tail[0] = 1
        audio = signal.oaconvolve(audio, tail.astype("f4"))[: len(audio)]
    if random.random() < 0.25:
        noise = signal.lfilter([1], [1, -random.uniform(0, 0.98)], random.normal(size=len(audio)))
        audio = audio + noise * (audio.std() / noise.std() * 10 ** random.uniform(-1.6, -0.5))
    return audio


def measure(audio, speed):
    found = pyvt.analysis.envelope(audio, round(RATE * speed / 200) * 200)
    return found.f0, found.log_amplitude[:, :CONTENT_POINTS]


def prepare(path, teacher, random):
    """None if it isn't speech. What is too short to crop is repeated."""
    try:
        audio, rate = pyvt.read(path)
    except pyvt.FileError:
        return None
    audio = audio.reshape(len(audio), -1).mean(axis=1)
    audio = signal.resample_poly(audio, RATE, rate).astype("f4")
    audio = np.resize(audio, max(len(audio), LEAST_SECONDS * RATE))
    f0, envelopes = measure(audio, 1)
    if np.count_nonzero(f0) < KNOWN:
        return None
    copies = [(1, f0[::2], envelopes[::2].astype("f2"))]
    for speed in random.integers(72, 97, COPIES - 1) / 80:
        pitches, rows = measure(spoiled(audio, np.median(f0[f0 > 0]), random), speed)
        copies.append((speed, pitches[::2], rows[::2].astype("f2")))
    steps = len(f0) // 2
    clean = envelopes[: 2 * steps].reshape(steps, 2, -1).mean(axis=1)
    levels = np.log(np.exp(2 * clean).sum(axis=1)) / 2
    weights = np.clip((levels - np.quantile(levels, 0.9) + 5) / 1.5, 0.15, 1)
    return Recording(copies, clean.astype("f2"), weights.astype("f4"), teach(teacher, audio))


def find_sounds(recordings, random):
    """Put the teacher's frames on its principal axes, at every step. Returns their clusters."""
    from sklearn.cluster import MiniBatchKMeans

    def centred(recording):
        rows = recording.sounds.astype("f4")
        return rows - rows.mean(axis=0)

    stride = 1 + sum(len(each.sounds) for each in recordings) // 80_000
    sample = np.concatenate([centred(each)[::stride] for each in recordings])
    powers, axes = np.linalg.eigh(sample.T @ sample / len(sample))
    powers, axes = powers[::-1][:SOUNDS], axes[:, ::-1][:, :SOUNDS]
    axes = axes * powers**-0.25 / np.sqrt(powers).sum() ** 0.5  # half whitened, of mean length 1
    seed = random.integers(1 << 31)
    clusters = MiniBatchKMeans(UNITS, batch_size=4096, random_state=seed).fit(sample @ axes)
    for each in recordings:
        rows = centred(each) @ axes
        places = (np.arange(len(each.clean)) / 2 - 0.5).clip(0, len(rows) - 1.001)
        below, share = places.astype(int), (places % 1).astype("f4")[:, None]
        rows = (1 - share) * rows[below] + share * rows[below + 1]
        each.sounds, each.units = rows.astype("f2"), clusters.predict(rows).astype("i2")
    return clusters.cluster_centers_


def gather(speaker, centres, stride=1):
    """How near each step is to each unit and then its sound, its envelope, and its weight."""
    sounds, clean, weights = (
        np.concatenate([getattr(each, name)[::stride] for each in speaker]).astype("f4")
        for name in ("sounds", "clean", "weights")
    )
    near = torch.from_numpy(SHARPNESS * (sounds @ centres.T - (centres**2).sum(axis=1) / 2))
    terms = np.hstack([np.full((len(near), 1), 10, "f4"), near.softmax(1).numpy(), sounds])
    return terms, clean, weights[:, None]


def scatter(speaker, name, rows):
    ends = np.cumsum([len(each.clean) for each in speaker])
    for each, part in zip(speaker, np.split(rows, ends[:-1]), strict=True):
        setattr(each, name, part.astype("f2"))


def regress(terms, values, weights, ridge):
    weighted = (terms * weights).T
    gram = (weighted @ terms).astype("f8") + ridge * np.eye(len(weighted))
    return np.linalg.solve(gram, weighted @ values).astype("f4")


def remove_accents(speakers, centres):
    """Take from each speaker's sounds how their units differ from the average speaker's."""
    samples = [gather(speaker, centres, 1 + len(speakers) // 20) for speaker in speakers]
    terms, _, weights = map(np.concatenate, zip(*samples, strict=True))
    average = regress(terms[:, :-SOUNDS], terms[:, -SOUNDS:], weights, 1)
    for speaker in speakers:
        terms, _, weights = gather(speaker, centres)
        near, sounds = terms[:, :-SOUNDS], terms[:, -SOUNDS:]
        accent = near @ regress(near, sounds - near @ average, weights, 20)
        scatter(speaker, "sounds", sounds - accent)


def find_shapes(speakers, centres):
    """Articulation: each speaker's envelopes on the average tract, less what a regression on the
    sound says of how they differ from the average speaker's."""
    warps = [warp_matrix(ratio, CONTENT_POINTS) @ TO_SHAPE for ratio in RATIOS]
    samples = [gather(speaker, centres, 1 + len(speakers) // 20) for speaker in speakers]
    all_terms, _, all_weights = map(np.concatenate, zip(*samples, strict=True))
    chosen = [len(RATIOS) // 2] * len(speakers)
    for _ in range(3):
        shapes = [clean @ warps[i] for (_, clean, _), i in zip(samples, chosen, strict=True)]
        average = regress(all_terms, np.concatenate(shapes), all_weights, 1)
        for i, (terms, clean, weights) in enumerate(samples):
            misses = [(clean @ warp - terms @ average)[weights[:, 0] == 1, 2:] for warp in warps]
            chosen[i] = np.argmin([miss.var(axis=0).sum() for miss in misses])
    for speaker, i in zip(speakers, chosen, strict=True):
        terms, clean, weights = gather(speaker, centres)
        shapes = clean @ warps[i]
        shapes -= terms @ regress(terms, shapes - terms @ average, weights, 3)
        scatter(speaker, "shapes", shapes)


def disguised(envelopes, random):
    """With another tract, microphone, background and bandwidth."""
    octaves = 0.11 * random.normal() + 0.04 * random.normal(size=4) @ RIPPLES[:4]
    places = np.interp(HZ * 2**octaves, HZ, np.arange(CONTENT_POINTS))
    warp = (1 - np.abs(places - np.arange(CONTENT_POINTS)[:, None])).clip(0).astype("f4")
    envelopes = envelopes @ warp + (0.45 * random.normal(size=8) @ RIPPLES).astype("f4")
    if random.random() < 0.4:
        noise = envelopes.mean() - random.uniform(0.3, 3.5) + 0.7 * random.normal(size=8) @ RIPPLES
        noise = noise.astype("f4") + 0.3 * random.standard_normal(envelopes.shape, "f4")
        envelopes = np.log(np.exp(2 * envelopes) + np.exp(2 * noise) + 1e-30) / 2
    elif random.random() < 0.3:  # a noise gate, or a quieter room than any in the data
        levels = envelopes.mean(axis=1, keepdims=True)
        envelopes -= random.uniform(0, 3) * (np.quantile(levels, 0.25) - levels).clip(0)
    if random.random() < 0.12:
        envelopes[:, random.integers(LEAST_BAND, CONTENT_POINTS) :] += random.uniform(DEEPEST, -2)
        envelopes[:, :8] -= np.linspace(random.uniform(0, 4), 0, 8)
    return envelopes


def speaker_so_far(f0, envelopes, known):
    """What the follower would say at each step, having first heard the first `known` frames: the
    speaker's profile, their pitch in octaves, and the hops that these rest on."""
    profiles, weights = profile_frames(envelopes)
    weights = (f0 > 0) * weights.astype("f8") / weights.max()
    total = np.cumsum(weights)[:, None] + 1e-30
    values = np.column_stack([profiles, np.log2(f0 + 1)])
    means = np.cumsum(values * weights[:, None], axis=0) / total
    hops = 2 * total[:, 0] ** 2 / (np.cumsum(weights**2) + 1e-30) + 2 * known
    return np.column_stack([means, hops])[known:].astype("f4")


def crop(recording, random):
    """Inputs from a cold start, and the clean steps that they say."""
    speed, f0, envelopes = recording.copies[random.integers(COPIES)]
    steps = np.arange(CROP) + random.integers(len(f0) - CROP)
    voiced = np.flatnonzero(f0)
    known = int(np.clip(KNOWN * random.uniform(-0.6, 2.4), 0, min(KNOWN, len(voiced))))
    earlier = voiced.take(2 * np.arange(known) + random.integers(len(voiced) + 1), mode="wrap")
    both = np.concatenate([earlier, steps])
    f0, envelopes = f0[both], disguised(envelopes[both].astype("f4"), random)
    inputs = content_inputs(envelopes[known:], f0[known:], speaker_so_far(f0, envelopes, known))
    said = np.rint(steps * speed).astype(int).clip(0, len(recording.clean) - 1)
    wanted = np.hstack([recording.sounds[said], recording.shapes[said]]).astype("f4")
    return inputs, wanted, recording.units[said].astype(int), recording.weights[said]


def draw(recordings, odds, random):
    crops = [crop(recordings[i], random) for i in random.choice(len(recordings), BATCH, p=odds)]
    return [torch.from_numpy(np.stack(part)) for part in zip(*crops, strict=True)]


def normalised(x):
    return functional.layer_norm(x, [WIDTH])


class Encoder(nn.Module):
    """csrc/analysis/content.pyx, with a scaling of inputs and outputs that `block` folds in."""

    def __init__(self, inputs, wanted):
        super().__init__()
        powers, axes = torch.linalg.eigh(inputs.T.cov())
        self.register_buffer("input_mean", inputs.mean(0))
        self.register_buffer("whitener", axes / (powers + 0.05).sqrt())
        self.register_buffer("output_mean", wanted.mean(0))
        self.register_buffer("output_scale", wanted.std(0))
        self.first = nn.Linear(CONTENT_INPUTS, WIDTH)
        self.widen = nn.ModuleList(nn.Linear(3 * WIDTH, HIDDEN) for _ in DILATIONS)
        self.narrow = nn.ModuleList(nn.Linear(HIDDEN, WIDTH) for _ in DILATIONS)
        self.heads = nn.Linear(WIDTH, len(LOOKS) * (SOUNDS + SHAPES))

    def forward(self, inputs):
        """From `(crops, steps, inputs)` to `(crops, steps, heads, outputs)`."""
        with torch.autocast("cpu", enabled=False):
            inputs = (inputs - self.input_mean) @ self.whitener
        x = self.first(inputs)
        for dilation, widen, narrow in zip(DILATIONS, self.widen, self.narrow, strict=True):
            past = functional.pad(normalised(x), (0, 0, 2 * dilation, 0))
            taps = widen.weight.view(HIDDEN, 1, 3, WIDTH).permute(0, 3, 1, 2)
            hidden = functional.conv2d(  # It is faster than conv1d, with channels last.
                past[:, None].permute(0, 3, 1, 2), taps, widen.bias, dilation=(1, dilation)
            )
            x = x + narrow(hidden.permute(0, 2, 3, 1).squeeze(1).relu())
        outputs = self.heads(normalised(x)).unflatten(-1, (len(LOOKS), -1))
        return outputs * self.output_scale + self.output_mean

    @torch.no_grad()
    def block(self):
        """As the core reads it: see docs/voice-format.md."""
        first = self.whitener @ self.first.weight.T
        layers = [
            _blocks.floats(first.numpy(), (self.first.bias - self.input_mean @ first).numpy())
        ]
        for dilation, *pair in zip(DILATIONS, self.widen, self.narrow, strict=True):
            layers.append(_blocks.ints(dilation))
            layers += [_blocks.layer(layer.weight.T.numpy(), layer.bias.numpy()) for layer in pair]
        weights, biases = (
            self.heads.weight.T.chunk(len(LOOKS), 1),
            self.heads.bias.chunk(len(LOOKS)),
        )
        for look, weight, bias in zip(LOOKS, weights, biases, strict=True):
            weight, bias = weight * self.output_scale, bias * self.output_scale + self.output_mean
            layers += [_blocks.ints(look), _blocks.layer(weight.numpy(), bias.numpy())]
        return _blocks.ints(WIDTH, HIDDEN, len(DILATIONS), len(LOOKS)) + b"".join(layers)


def losses_of(outputs, guesser, wanted, units, weights, shape_scale):
    """For each head, of the sounds, the shapes and the units. The last keeps sounds sharp."""
    losses = []
    for head, look in zip(outputs.unbind(2), LOOKS, strict=True):
        found, steps = head[:, look:], slice(CROP - look)
        errors = (found - wanted[:, steps]).square()
        guesses = guesser(found[:, ::2, :SOUNDS]).float().flatten(0, 1)
        missed = functional.cross_entropy(
            guesses, units[:, steps][:, ::2].ravel(), reduction="none"
        )
        shares = weights[:, steps] / weights[:, steps].sum()
        losses.append((errors[..., :SOUNDS].sum(-1) * shares).sum())
        losses.append(((errors[..., SOUNDS:] * shape_scale).sum(-1) * shares).sum())
        losses.append(2 * (missed * shares[:, ::2].ravel()).sum())
    return torch.stack(losses).view(len(LOOKS), 3)


def train(recordings, centres, steps, random, fast):
    """`fast` runs the network in bfloat16."""
    odds = np.array([len(each.clean) for each in recordings], float)
    odds /= odds.sum()
    sample = [draw(recordings, odds, random)[:2] for _ in range(20)]
    encoder = Encoder(*(torch.cat(part).flatten(0, 1) for part in zip(*sample, strict=True)))
    spreads = encoder.output_scale[SOUNDS:]
    shape_scale = 1 / (spreads * spreads.sum())  # half whitened, like the sounds
    guesser = nn.Linear(SOUNDS, UNITS)
    guesser.weight.data = SHARPNESS * torch.from_numpy(centres)
    guesser.bias.data = -SHARPNESS / 2 * torch.from_numpy(centres).square().sum(1)
    inner = [layer.weight for layer in [*encoder.widen, *encoder.narrow]]
    others = [p for p in [*encoder.parameters(), *guesser.parameters()] if p not in set(inner)]
    optimisers = [
        torch.optim.Muon(inner, 3e-3, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, 3e-3, weight_decay=0.01, fused=True),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda i: min((i + 1) / 100, 1 - i / steps))
        for each in optimisers
    ]

    for _ in track(range(steps), "Training"):
        inputs, *truth = draw(recordings, odds, random)
        with torch.autocast("cpu", enabled=fast):
            losses = losses_of(encoder(inputs), guesser, *truth, shape_scale)
        (losses @ torch.tensor([1, 1, 0.1])).mean().backward()
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
    print("last losses, a row for each head:", losses.detach().numpy().round(3), sep="\n")
    return encoder


def read_speakers(folders, random):
    teacher, speakers = load_teacher(), []
    for path in track(sorted(p for folder in folders for p in folder.iterdir()), "Measuring"):
        files = files_below(path) if path.is_dir() else [path]
        speakers.append([each for file in files if (each := prepare(file, teacher, random))])
    return [speaker for speaker in speakers if speaker]


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--steps", type=int, default=24_000)
    parser.add_argument("--fast", action="store_true", help="for a CPU that has bfloat16")
    options = parser.parse_args(arguments)
    random = np.random.default_rng(0)
    torch.manual_seed(0)
    speakers = read_speakers(options.folders, random)
    if not speakers:
        parser.error("the folders hold no speech")
    recordings = [each for speaker in speakers for each in speaker]
    centres = find_sounds(recordings, random)
    find_shapes(speakers, centres)
    remove_accents(speakers, centres)
    encoder = train(recordings, centres, options.steps, random, options.fast)
    options.output.write_bytes(encoder.block())
    return encoder


if __name__ == "__main__":
    main()
