"""Train the network of csrc/analysis/timbre.pyx, and write its weights. It needs PyTorch.

    python tools/train_timbre.py csrc/analysis/timbre.f32 FOLDER...

Each file or folder directly in a FOLDER is one speaker. The loss is that of the same-or-different
decision that the core makes, so the core's evidence needs no further calibration.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from rich.progress import track
from torch import nn
from torch.nn import functional

import pyvt
from pyvt._native import FREQUENCIES, LEAST_BAND, TIMBRE_LAYERS, TIMBRE_STRIDE

POINTS, *_, OUTPUTS = TIMBRE_LAYERS
MOST_SECONDS = 60  # of each speaker
SHIFTS = [(0, 0), (2, 8), (8, 15), (-6, -1)]  # ranges of semitones: the same voice, at any pitch
SHIFT_ODDS = [0.55, 0.2, 0.15, 0.1]
MIDDLE_OCTAVES = 7.5
FRAMES = 64  # the most in a segment
BATCH = 64  # speakers
HZ = torch.tensor(FREQUENCIES[:POINTS], dtype=torch.float32)
RIPPLES = torch.cos(torch.pi * torch.arange(1, 7)[:, None] * torch.linspace(0, 1, POINTS))
RIPPLES /= torch.arange(1, 7)[:, None]


def audio_in(paths):
    return sorted(path for path in paths if path.suffix.lower() != ".txt")


def measure(path, random):
    """log2 of a speaker's median F0, and their voiced envelopes at each of SHIFTS."""
    files = [path] if path.is_file() else audio_in(path.rglob("*.*"))
    takes = []
    for file in files:
        audio, rate = pyvt.read(file)
        takes.append(audio)
        if sum(map(len, takes)) > MOST_SECONDS * rate:
            break
    audio = np.concatenate(takes)[: MOST_SECONDS * rate]
    shifted = (pyvt.PitchShift(random.uniform(*shift))(audio, rate) for shift in SHIFTS)
    found = [pyvt.analysis.envelope(version, rate) for version in shifted]
    for each in found:  # F0 takes the place of the point at 0 Hz.
        each.log_amplitude[:, 0] = np.log2(each.f0 + 1e-9)
    rows = [each.log_amplitude[each.f0 > 0][::TIMBRE_STRIDE, :POINTS] for each in found]
    return np.log2(np.median(found[0].f0[found[0].f0 > 0])), [row.astype("f2") for row in rows]


def segments(speakers, random):
    """Two runs of frames from each speaker, `(speakers, 2, FRAMES, POINTS)`."""
    runs = []
    for _, versions in speakers:
        for half in random.permutation(2):
            rows = versions[random.choice(len(SHIFTS), p=SHIFT_ODDS)]
            start = (half + 0.8 * random.random()) * len(rows) // 2
            runs.append(rows.take(int(start) + np.arange(FRAMES), axis=0, mode="wrap"))
    return torch.from_numpy(np.array(runs)).float().view(len(speakers), 2, FRAMES, POINTS)


def disguise(envelopes, habits):
    """Give each speaker another size and room, and each run another effort."""
    count = len(envelopes)
    octaves = 0.07 * torch.randn(count)
    pitches = envelopes[..., 0] + octaves[:, None, None] - MIDDLE_OCTAVES
    envelopes[..., 0] = envelopes[..., 1]
    places = torch.from_numpy(np.interp(HZ * 2 ** -octaves[:, None], HZ, np.arange(POINTS)))
    warps = (1 - (places.float()[:, None] - torch.arange(POINTS)[:, None]).abs()).relu()
    envelopes = envelopes @ warps[:, None]
    envelopes += (0.3 * torch.randn(count, 1, 1, 6) + 0.12 * torch.randn(count, 2, 1, 6)) @ RIPPLES
    noise = envelopes.mean((1, 2, 3), keepdim=True) - 0.5 - 7 * torch.rand(count, 1, 1, 1)
    noise = noise + 0.7 * torch.randn(count, 1, 1, 6) @ RIPPLES + 0.3 * torch.randn_like(envelopes)
    envelopes = torch.logaddexp(2 * envelopes, 2 * noise) / 2
    envelopes -= envelopes[..., 1:LEAST_BAND].mean(-1, keepdim=True)
    envelopes[..., 0] = pitches
    if torch.rand(1) < 0.2:  # a low sample rate
        envelopes[..., int(torch.randint(LEAST_BAND, POINTS, [1])) :] = 0
    return envelopes, habits + octaves


def misfit(mean, centre, variance):
    return ((mean - centre) ** 2 / variance + variance.log()).sum(-1) / 2


def evidence_for(known, known_weight, heard, weight, variances):
    """ln of the odds that they are one person, against two."""
    between, stray = variances
    trust, spread = between / (between + stray + 1 / known_weight), stray + 1 / weight
    own = misfit(heard, trust * known, spread + between * (1 - trust))
    return misfit(heard, 0, spread + between) - own


def loss_of(outputs, habits, variances):
    """Of telling each speaker's short run from the others', given their long one."""
    lengths = torch.tensor([FRAMES, FRAMES / 2]) * 0.15 ** torch.rand(len(outputs), 2)
    weights = outputs[..., -1].sigmoid() * (torch.arange(FRAMES) < lengths[..., None]) + 1e-6
    weight = weights.sum(-1, keepdim=True)
    means = (weights[..., None] * outputs[..., :-1]).sum(-2) / weight
    known, heard = means[:, 0, None, :-1], means[:, 1, :-1]
    evidence = evidence_for(known, weight[:, 0, None], heard, weight[:, 1], variances)
    same = torch.eye(len(outputs), dtype=torch.bool)
    telling = functional.softplus(-evidence[same]).mean()
    telling = telling + functional.softplus(evidence[~same]).mean()
    telling = telling + functional.cross_entropy(evidence.T, torch.arange(len(outputs))) / 2
    return telling, (means[..., -1] - habits[:, None]).abs().mean()


def draw(speakers, random):
    batch = [speakers[i] for i in random.permutation(len(speakers))[:BATCH]]
    return disguise(segments(batch, random), torch.tensor([habit for habit, _ in batch]))


def train(speakers, steps, random):
    """The layers and the traits' variances. The first layer takes in the input's whitening."""
    sample = torch.cat([draw(speakers, random)[0].view(-1, POINTS) for _ in range(20)])
    powers, axes = torch.linalg.eigh(sample.T.cov())
    mean, whitener = sample.mean(0), axes / (powers + 0.3).sqrt()
    layers = [nn.Linear(*TIMBRE_LAYERS[i : i + 2]) for i in range(len(TIMBRE_LAYERS) - 1)]
    layers[-1].bias.data[-2] = MIDDLE_OCTAVES
    network = nn.Sequential(*[part for layer in layers for part in (layer, nn.ReLU())][:-1])
    logs = nn.Parameter(torch.tensor([[-0.2], [-0.5]]).repeat(1, OUTPUTS - 2))
    optimiser = torch.optim.AdamW([*network.parameters(), logs], weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, steps, pct_start=0.1)
    for _ in track(range(steps), "Training"):
        envelopes, habits = draw(speakers, random)
        outputs = network((envelopes - mean) @ whitener)
        telling, habit_error = loss_of(outputs, habits, (8 * logs).exp())
        optimiser.zero_grad()
        (telling + habit_error).backward()
        optimiser.step()
        schedule.step()
    print(f"last loss {telling:.3f}; habit off by {12 * habit_error:.1f} semitones")
    layers[0].weight.data = layers[0].weight.data @ whitener.T
    layers[0].bias.data -= layers[0].weight.data @ mean
    return layers, (8 * logs).exp()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--steps", type=int, default=24_000)
    options = parser.parse_args()
    random = np.random.default_rng(0)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    paths = audio_in(path for folder in options.folders for path in folder.iterdir())
    speakers = [measure(path, random) for path in track(paths, "Measuring")]
    layers, variances = train(speakers, options.steps, random)
    matrices = [torch.vstack([layer.weight.T, layer.bias]) for layer in layers]
    weights = torch.cat([matrix.detach().ravel() for matrix in [*matrices, variances]])
    weights.numpy().astype("<f4").tofile(options.output)
